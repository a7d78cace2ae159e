// Tells which compiler a command runs, and whether it compiles CUDA.

#ifndef WARPLINT_FLAGS_COMPILERS_H
#define WARPLINT_FLAGS_COMPILERS_H

#include "flags/NvccFlags.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace warplint {

using clang::tooling::CompileCommand;

enum class Family : uint8_t {
  Nvcc,
  Wrapper, ///< Kokkos's nvcc_wrapper, which takes any C++ file for CUDA.
  Nvcxx,   ///< The HPC SDK's nvc++.
  Nvrtc,   ///< The library. Its "command" is made up for a Python string.
  Clang,
  Hip,
  Host,
  Unknown, ///< Taken for a script around nvcc.
};

struct Compiler {
  Family Is = Family::Unknown;
  std::string Path;
  /// Those of a Wrapper or of Nvcxx are as nvcc would have them.
  Arguments Flags;

  /// Flags, and those that nvcc takes from the environment.
  llvm::Expected<NvccFlags> parse(llvm::StringRef Directory) const;
};

/// Looks past launchers such as ccache. \p Added follow the command's flags,
/// and are not searched for a compiler.
Compiler findCompiler(const Arguments &Command, const Arguments &Added = {});

/// Whether \p Program is named as a host's C or C++ compiler is.
bool isHostCompiler(llvm::StringRef Program);

/// Whether \p Command turns its file into code, and is not some other step of a
/// build that reads it.
bool isCompileStep(const CompileCommand &Command);

bool compilesCuda(const CompileCommand &Command);

/// Of a command that does not: why the GPU code that it has cannot be linted,
/// or "" if it has none.
llvm::StringRef whyNotLinted(const CompileCommand &Command);

constexpr llvm::StringLiteral HipReason = "warplint does not read HIP";

} // namespace warplint

#endif
