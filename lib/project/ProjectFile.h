// The flags, excluded paths and facts about kernels that a project keeps in
// .warplint.yaml.

#ifndef WARPLINT_PROJECT_PROJECTFILE_H
#define WARPLINT_PROJECT_PROJECTFILE_H

#include "flags/NvccFlags.h"
#include "llvm/Support/GlobPattern.h"
#include <map>

namespace warplint {

constexpr llvm::StringLiteral ProjectFileName = ".warplint.yaml";

/// Why `--compile` must not run the programs that \p Flags choose, which stand
/// in the checkout's \p File; "" if it may. \p Directory is the command's.
std::string untrustedProgram(const Arguments &Flags, llvm::StringRef File,
                             llvm::StringRef Directory);

struct StatedKernel {
  /// May have `*`.
  std::string Name;
  std::map<std::string, int64_t> Typical;
  Arguments FixedLayout;
};

struct ProjectFile {
  /// Empty if there is none.
  std::string Path;
  /// Their paths are absolute.
  Arguments Flags;
  Arguments Exclude;
  std::vector<llvm::GlobPattern> Patterns;
  std::vector<StatedKernel> Kernels;
  /// The absolute path of a launch record, or "".
  std::string Launches;

  /// The macros that give Kernels and Launches to the checks.
  Arguments statedFlags() const;
  /// \p File is canonical.
  bool excludes(llvm::StringRef File) const;
};

/// Reads each once.
class ProjectFiles {
public:
  /// \p Excluded are more globs, from the working directory. Those that are
  /// malformed match nothing.
  explicit ProjectFiles(Arguments Excluded = {});
  ProjectFiles(const ProjectFiles &) = delete;
  ProjectFiles &operator=(const ProjectFiles &) = delete;

  /// The nearest one above \p File. Fails if that is malformed.
  llvm::Expected<const ProjectFile &> forFile(llvm::StringRef File);

  /// False if that fails.
  bool excludes(llvm::StringRef File);

private:
  std::map<std::string, ProjectFile> ByFolder;
  ProjectFile CommandLine;
};

} // namespace warplint

#endif
