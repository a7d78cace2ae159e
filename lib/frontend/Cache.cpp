#include "frontend/Cache.h"
#include "Config.h"
#include "support/Paths.h"
#include "target/Fitted.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <utime.h>

using namespace llvm;

namespace warplint {

static bool writeWhole(StringRef Path, StringRef Bytes) {
  return !errorToBool(writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Bytes;
    return Error::success();
  }));
}

std::string Cache::defaultFolder() {
  SmallString<128> Folder;
  if (sys::path::cache_directory(Folder) && !Folder.empty())
    sys::path::append(Folder, "warplint");
  return Folder.str().str();
}

Expected<Cache> Cache::open(Overlay Texts) {
  Cache Opened(std::move(Texts));
  Opened.Folder = defaultFolder();
  std::error_code Failure = sys::fs::create_directories(Opened.Folder);
  if (!Failure)
    Failure = sys::fs::access(Opened.Folder + "/.", sys::fs::AccessMode::Write);
  if (Failure)
    return createStringError("cannot write to '" + Opened.Folder +
                             "': " + Failure.message());
  if (const auto Size = sys::Process::GetEnv("WARPLINT_CACHE_MIB");
      Size && (!to_integer(*Size, Opened.MaxMiB, 10) || !Opened.MaxMiB))
    return createStringError("WARPLINT_CACHE_MIB is '" + *Size +
                             "', not a positive number");

  // Builds between two releases have one version, and different results.
  const auto Program = MemoryBuffer::getFile("/proc/self/exe");
  Opened.Build = WARPLINT_VERSION + clang::getClangFullVersion() +
                 (Program ? digest((*Program)->getBuffer()) : "");
  Opened.Build += sys::Process::GetEnv(FittedVariable).value_or("");
  for (const char *Name : IncludeVariables)
    Opened.Build += "\n" + sys::Process::GetEnv(Name).value_or("");
  return Opened;
}

// LLVM's pruner touches only files with this prefix.
std::string Cache::pathOf(const Twine &Name) const {
  return (Folder + "/llvmcache-" + Name).str();
}

std::string Cache::key(ArrayRef<std::string> Parts) const {
  return digest(Build + join(Parts, StringRef("\0", 1)));
}

/// Marks \p Path as used, so that it is among the last to go.
static void touch(StringRef Path) { utime(Path.str().c_str(), nullptr); }

std::string Cache::Entry::text() const {
  return std::to_string(Manifest.size()) + "\n" + Manifest + Payload;
}

std::optional<Cache::Entry> Cache::Entry::parse(StringRef Text) {
  size_t Length = 0;
  if (Text.consumeInteger(10, Length) || !Text.consume_front("\n"))
    return std::nullopt;
  return Entry{Text.take_front(Length).str(), Text.substr(Length).str()};
}

// A file holds a checksum, and then an entry's text.
std::optional<Cache::Entry> Cache::read(const std::string &Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return std::nullopt;
  const auto [Checksum, Body] = (*Buffer)->getBuffer().split('\n');
  std::optional<Entry> Found = Entry::parse(Body);
  if (Checksum != digest(Body) || !Found || !Inputs.stillHolds(Found->Manifest))
    return std::nullopt;
  touch(Path);
  return Found;
}

constexpr llvm::StringLiteral Overlaid = "-overlaid";

std::optional<Cache::Entry> Cache::find(StringRef Key) {
  std::optional<Entry> Found = read(pathOf(Key));
  return Found ? std::move(Found) : read(pathOf(Key + Overlaid));
}

void Cache::store(StringRef Key, const Entry &Stored) const {
  const std::string Body = Stored.text();
  writeWhole(pathOf(Key + (Texts.empty() ? "" : Overlaid)),
             digest(Body) + "\n" + Body);
}

std::string Cache::storeFile(StringRef Bytes, StringRef Suffix) const {
  const std::string Path = pathOf(digest(Bytes) + Suffix);
  return writeWhole(Path, Bytes) ? Path : "";
}

bool Cache::hasFile(StringRef Path) {
  if (Whole.contains(Path))
    return true;
  touch(Path);
  const auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer && Path.contains(digest((*Buffer)->getBuffer())) &&
         Whole.insert(Path).second;
}

void Cache::prune() {
  Whole.clear();
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(30 * 24);
  Policy.MaxSizeBytes = MaxMiB << 20;
  Policy.MaxSizePercentageOfAvailableSpace = 100;
  pruneCache(Folder, Policy);
}

} // namespace warplint
