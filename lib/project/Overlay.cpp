#include "project/Overlay.h"
#include "project/Paths.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace warplint {

namespace {

class OverlaidFiles : public vfs::ProxyFileSystem {
public:
  explicit OverlaidFiles(const Overlay &Texts)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()) {
    for (const auto &[Path, Text] : Texts) {
      Replaced.insert(Path);
      if (Text)
        Memory->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(*Text, Path));
    }
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    const std::string Real = resolved(Path);
    // A folder that is gone lives on in the files that it held.
    if (ErrorOr<vfs::Status> Own = ProxyFileSystem::status(Path);
        Own && !Replaced.contains(Real))
      return Own;
    ErrorOr<vfs::Status> Other = Memory->status(Real);
    return Other ? vfs::Status::copyWithNewName(*Other, Path) : Other;
  }

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const std::string Real = resolved(Path);
    if (!Replaced.contains(Real))
      return ProxyFileSystem::openFileForRead(Path);
    return vfs::File::getWithPath(Memory->openFileForRead(Real), Path);
  }

private:
  std::string resolved(const Twine &Path) const {
    SmallString<256> Absolute;
    Path.toVector(Absolute);
    (void)makeAbsolute(Absolute);
    return canonicalPath(Absolute);
  }

  StringSet<> Replaced;
  const IntrusiveRefCntPtr<vfs::InMemoryFileSystem> Memory =
      makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> fileSystemWith(const Overlay &Texts) {
  if (Texts.empty())
    return vfs::createPhysicalFileSystem();
  return makeIntrusiveRefCnt<OverlaidFiles>(Texts);
}

} // namespace warplint
