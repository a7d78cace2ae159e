#include "frontend/Overlay.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace warplint {

namespace {

class OverlaidFiles : public vfs::ProxyFileSystem {
public:
  explicit OverlaidFiles(const Overlay &Changed)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), Links(Changed.Links) {
    for (const auto &[Path, Text] : Changed.Texts) {
      Replaced.insert(Path);
      if (Text)
        Memory->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(*Text, Path));
    }
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    const std::string Real = resolved(Path);
    ErrorOr<vfs::Status> Found = ProxyFileSystem::status(Real);
    // A folder that is gone lives on in the files that it held.
    if (!Found || Replaced.contains(Real))
      Found = Memory->status(Real);
    return Found ? vfs::Status::copyWithNewName(*Found, Path) : Found;
  }

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const std::string Real = resolved(Path);
    return vfs::File::getWithPath(Replaced.contains(Real)
                                      ? Memory->openFileForRead(Real)
                                      : ProxyFileSystem::openFileForRead(Real),
                                  Path);
  }

  std::error_code getRealPath(const Twine &Path,
                              SmallVectorImpl<char> &Real) override {
    const std::string Found = resolved(Path);
    Real.assign(Found.begin(), Found.end());
    return {};
  }

private:
  std::string resolved(const Twine &Path) const {
    SmallString<256> Absolute;
    Path.toVector(Absolute);
    (void)makeAbsolute(Absolute);
    unsigned Followed = 0;
    return follow("", Absolute, Followed);
  }

  /// As realpath does, from the folder \p Real, but with the overlay's links.
  std::string follow(std::string Real, StringRef Path,
                     unsigned &Followed) const {
    constexpr unsigned MaxLinks = 40;
    if (Path.starts_with("/"))
      Real.clear();
    for (const StringRef Name : split(Path, '/')) {
      // What was no link then, or was not there, has nothing below it.
      if (Replaced.contains(Real))
        break;
      if (Name == "..")
        Real = StringRef(Real).rsplit('/').first.str();
      if (Name.empty() || Name == "." || Name == "..")
        continue;
      const std::string Next = Real + "/" + Name.str();
      std::error_code NoLink;
      const std::string Target =
          Links.count(Next) ? Links.at(Next)
          : Replaced.contains(Next)
              ? ""
              : std::filesystem::read_symlink(Next, NoLink).string();
      Real = Target.empty() || ++Followed > MaxLinks
                 ? Next
                 : follow(Real, Target, Followed);
    }
    return Real.empty() ? "/" : Real;
  }

  const std::map<std::string, std::string> Links;
  StringSet<> Replaced;
  const IntrusiveRefCntPtr<vfs::InMemoryFileSystem> Memory =
      makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> fileSystemWith(const Overlay &Changed) {
  if (Changed.empty())
    return vfs::createPhysicalFileSystem();
  return makeIntrusiveRefCnt<OverlaidFiles>(Changed);
}

} // namespace warplint
