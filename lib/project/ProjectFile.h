// The flags and excluded paths that a project keeps in .warplint.yaml.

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

struct ProjectFile {
  /// Empty if there is none.
  std::string Path;
  /// Their paths are absolute.
  Arguments Flags;
  Arguments Exclude;
  std::vector<llvm::GlobPattern> Patterns;

  /// \p File is canonical.
  bool excludes(llvm::StringRef File) const;
};

/// Reads each once.
class ProjectFiles {
public:
  /// The nearest one above \p File. Fails if that is malformed.
  llvm::Expected<const ProjectFile &> forFile(llvm::StringRef File);

  /// False if that fails.
  bool excludes(llvm::StringRef File);

private:
  std::map<std::string, ProjectFile> ByFolder;
};

} // namespace warplint

#endif
