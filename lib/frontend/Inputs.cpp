#include "frontend/Inputs.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warplint {
namespace {

// A fact is an answer, a space, a question, its path, and a null.
constexpr char Type = 't', Contents = 'c', Listing = 'l';

StringRef typeOf(const ErrorOr<vfs::Status> &Status) {
  return !Status ? "none" : Status->isDirectory() ? "folder" : "file";
}

std::string listingOf(const Twine &Path, vfs::FileSystem &Files) {
  std::set<std::string> Names;
  std::error_code Failure;
  for (vfs::directory_iterator It = Files.dir_begin(Path, Failure), End;
       It != End && !Failure; It.increment(Failure))
    Names.insert(sys::path::filename(It->path()).str());
  return digest(join(Names, "/"));
}

/// Findings name a file by where its links lead, so that counts too. Those of
/// the system's many headers are not worth the time.
std::string contentsOf(StringRef Path, StringRef Bytes) {
  return digest(Bytes) +
         (isBelow(Path, "/usr") ? "" : digest(canonicalPath(Path)));
}

/// Records the bytes that were really read, in case the file changes meanwhile.
class LoggedFile : public vfs::File {
public:
  LoggedFile(std::unique_ptr<vfs::File> Real, std::string Path, InputLog &Log)
      : Real(std::move(Real)), Path(std::move(Path)), Log(Log) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   int64_t Size,
                                                   bool Terminated,
                                                   bool Volatile) override {
    auto Buffer = Real->getBuffer(Name, Size, Terminated, Volatile);
    if (Buffer)
      Log.noteContents(Path, (*Buffer)->getBuffer());
    return Buffer;
  }

private:
  std::unique_ptr<vfs::File> Real;
  std::string Path;
  InputLog &Log;
};

} // namespace

std::string digest(StringRef Bytes) {
  const XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

InputLog::InputLog(const Overlay &Texts, std::vector<std::string> Ignored)
    : ProxyFileSystem(fileSystemWith(Texts)), Ignored(std::move(Ignored)) {}

void InputLog::note(char Question, const Twine &Path, StringRef Answer) {
  SmallString<256> Absolute;
  Path.toVector(Absolute);
  if (!makeAbsolute(Absolute) && !is_contained(Ignored, Absolute.str()))
    Facts.insert((Answer + " " + Twine(Question) + Absolute).str());
}

void InputLog::noteContents(StringRef Path, StringRef Bytes) {
  SmallString<256> Absolute(Path);
  (void)makeAbsolute(Absolute);
  note(Contents, Absolute, contentsOf(Absolute, Bytes));
}

ErrorOr<vfs::Status> InputLog::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  note(Type, Path, typeOf(Status));
  return Status;
}

bool InputLog::exists(const Twine &Path) { return bool(status(Path)); }

ErrorOr<std::unique_ptr<vfs::File>>
InputLog::openFileForRead(const Twine &Path) {
  auto File = ProxyFileSystem::openFileForRead(Path);
  if (!File) {
    // One that is there and cannot be read has no hash that could hold.
    if (const auto Status = status(Path); Status && !Status->isDirectory())
      note(Contents, Path, "unreadable");
    return File;
  }
  if (is_contained(Ignored, Path.str()))
    return File;
  note(Type, Path, typeOf((*File)->status()));
  return std::make_unique<LoggedFile>(std::move(*File), Path.str(), *this);
}

vfs::directory_iterator InputLog::dir_begin(const Twine &Path,
                                            std::error_code &Failure) {
  note(Listing, Path, listingOf(Path, getUnderlyingFS()));
  return ProxyFileSystem::dir_begin(Path, Failure);
}

std::string InputLog::manifest(StringRef Others) const {
  SmallVector<StringRef> All(Facts.begin(), Facts.end());
  Others.split(All, '\0', -1, /*KeepEmpty=*/false);
  sort(All);
  std::string Text;
  for (const StringRef Fact : make_range(All.begin(), unique(All)))
    Text.append(Fact).push_back('\0');
  return Text;
}

bool InputChecker::stillHolds(StringRef Manifest) {
  while (!Manifest.empty()) {
    StringRef Fact;
    std::tie(Fact, Manifest) = Manifest.split('\0');
    const auto [Recorded, Question] = Fact.split(' ');
    const auto [It, New] = Answers.try_emplace(Question);
    const StringRef Path = Question.substr(1);
    if (New && Question.starts_with(Type))
      It->second = typeOf(Files->status(Path));
    else if (New && Question.starts_with(Listing))
      It->second = listingOf(Path, *Files);
    else if (New)
      if (const auto Buffer = Files->getBufferForFile(Path))
        It->second = contentsOf(Path, (*Buffer)->getBuffer());
    if (It->second != Recorded)
      return false;
  }
  return true;
}

} // namespace warplint
