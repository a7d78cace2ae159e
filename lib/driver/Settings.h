// clang-tidy's settings, as the warplint command reads them.

#ifndef WARPLINT_DRIVER_SETTINGS_H
#define WARPLINT_DRIVER_SETTINGS_H

#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "driver/RunOptions.h"
#include <map>

namespace warplint {

/// A clang-tidy for one set of options, which collects its diagnostics.
struct Tidy {
  explicit Tidy(const clang::tidy::ClangTidyOptions &Chosen);

  clang::tidy::ClangTidyContext Context;
  clang::tidy::ClangTidyDiagnosticConsumer Consumer;
  std::optional<clang::DiagnosticsEngine> Engine;
};

class Settings {
public:
  struct Chosen {
    clang::tidy::ClangTidyOptions Values;
    /// The .clang-tidy files that they come from, outermost first.
    Arguments Sources;
    /// The checks whose findings are not wanted, though Values may run them.
    std::vector<llvm::StringRef> TurnedOff;

    ExtraArguments extraArguments() const;
  };

  explicit Settings(const RunOptions &Given,
                    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk =
                        llvm::vfs::getRealFileSystem())
      : Given(Given), Disk(std::move(Disk)) {}

  /// Fails on an unknown check or option, and on a file that cannot be read.
  llvm::Expected<const Chosen &> forFile(llvm::StringRef File);

private:
  const RunOptions &Given;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk;
  std::map<std::string, Chosen> ByFolder;
};

} // namespace warplint

#endif
