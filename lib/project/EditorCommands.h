// Compile commands for tools that are asked about one file at a time.

#ifndef WARPLINT_PROJECT_EDITORCOMMANDS_H
#define WARPLINT_PROJECT_EDITORCOMMANDS_H

#include "project/Project.h"

namespace warplint {

/// Gives a CUDA file that has no command the one of a unit that includes it, or
/// else of the nearest CUDA unit. Clang's own guess would garble nvcc's flags.
class CudaDatabase : public clang::tooling::CompilationDatabase {
public:
  explicit CudaDatabase(const CompilationDatabase &Inner) : Inner(Inner) {}

  std::vector<CompileCommand>
  getCompileCommands(llvm::StringRef File) const override;
  std::vector<std::string> getAllFiles() const override {
    return Inner.getAllFiles();
  }
  std::vector<CompileCommand> getAllCompileCommands() const override {
    return Inner.getAllCompileCommands();
  }

private:
  const CompilationDatabase &Inner;
};

/// The unit whose command \p Header was last given, if that includes it.
std::optional<Job> includerOf(llvm::StringRef Header);

/// \p Command as Clang needs it, if it compiles CUDA, and otherwise unchanged.
/// It gets what `warplint` would add, and then the flags \p More.
llvm::Expected<CompileCommand> forClang(CompileCommand Command,
                                        const Arguments &More = {});

/// Leaves \p Command, of any language, only its file and the flags that are
/// allowed. This is the last that happens to it.
void keepAllowedFlags(CompileCommand &Command);

} // namespace warplint

#endif
