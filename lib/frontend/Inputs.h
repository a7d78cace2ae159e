// What a parse learnt from the file system, and whether it would still.

#ifndef WARPLINT_FRONTEND_INPUTS_H
#define WARPLINT_FRONTEND_INPUTS_H

#include "frontend/Overlay.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace warplint {

/// A hash that is safe to use as a file's name.
std::string digest(llvm::StringRef Bytes);

/// The real file system, with a record of every answer that it gave. Files that
/// were not found count too: a new header can hide an old one.
class InputLog : public llvm::vfs::ProxyFileSystem {
public:
  /// \p Ignored are a preamble's files, which its own manifest stands for.
  explicit InputLog(const Overlay &Texts,
                    std::vector<std::string> Ignored = {});

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Path,
                                          std::error_code &Failure) override;

  /// Records that \p Path holds \p Contents.
  void noteContents(llvm::StringRef Path, llvm::StringRef Contents);

  /// The record, with that of \p Others. Manifests may be joined end to end.
  std::string manifest(llvm::StringRef Others = "") const;

private:
  void note(char Question, const llvm::Twine &Path, llvm::StringRef Answer);

  std::vector<std::string> Ignored;
  std::set<std::string> Facts;
};

/// Asks the file system each question once, however many manifests have it.
class InputChecker {
public:
  explicit InputChecker(const Overlay &Texts) : Files(fileSystemWith(Texts)) {}

  bool stillHolds(llvm::StringRef Manifest);

private:
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  llvm::StringMap<std::string> Answers;
};

} // namespace warplint

#endif
