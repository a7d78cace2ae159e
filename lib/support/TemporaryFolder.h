// A new folder that is removed with all that is in it.

#ifndef WARPLINT_SUPPORT_TEMPORARYFOLDER_H
#define WARPLINT_SUPPORT_TEMPORARYFOLDER_H

#include "support/Paths.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace warplint {

class TemporaryFolder {
public:
  static llvm::Expected<TemporaryFolder> make() {
    llvm::SmallString<128> Path;
    if (const std::error_code Failure =
            llvm::sys::fs::createUniqueDirectory("warplint", Path))
      return llvm::createStringError("cannot make a temporary folder: " +
                                     Failure.message());
    return TemporaryFolder(canonicalPath(Path));
  }
  TemporaryFolder(TemporaryFolder &&Other) noexcept
      : Path(std::exchange(Other.Path, "")) {}
  /// It follows no symbolic link.
  ~TemporaryFolder() {
    if (!Path.empty())
      (void)llvm::sys::fs::remove_directories(Path);
  }

  /// Canonical.
  const std::string &path() const { return Path; }

private:
  explicit TemporaryFolder(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

} // namespace warplint

#endif
