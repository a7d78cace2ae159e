// The CUDA programs in the strings of Python files.

#ifndef WARPLINT_PROJECT_PYTHONKERNELS_H
#define WARPLINT_PROJECT_PYTHONKERNELS_H

#include "flags/NvccFlags.h"

namespace warplint {

/// A file with none of these need not be parsed.
constexpr std::array<llvm::StringRef, 7> PythonKernelWords = {
    "__global__",  "RawKernel", "RawModule",      "SourceModule",
    "load_inline", "nvrtc",     "_compile_kernel"};

struct PythonPlace {
  /// The module, or a file that it reads.
  std::string File;
  unsigned Line = 1, Column = 1;
};

struct PythonProgram {
  /// From Offset in the text on, the characters lie Step apart from At.
  struct Run {
    uint64_t Offset = 0;
    PythonPlace At;
    unsigned Step = 0;
  };

  /// Of the call that compiles it.
  PythonPlace At;
  std::string Text;
  std::vector<Run> Runs;
  /// "nvcc" or "nvrtc".
  std::string Compiler;
  Arguments Options, Folders;
  /// False if the call has more of those, which only running it would tell.
  bool Complete = true;

  /// Where a line and column of Text are in the Python file.
  PythonPlace placeOf(unsigned Line, unsigned Column) const;

  /// The offset of each line of Text.
  std::vector<size_t> Lines;
};

struct PythonFile {
  std::vector<PythonProgram> Programs;
  /// Kernels whose source is not known, and why.
  std::vector<std::pair<PythonPlace, std::string>> LeftOut;
  /// The CUDA files that it reads to compile them, with the rest known or not.
  Arguments Reads;
};

/// One for each of \p Modules, which Python's own parser reads. They and the
/// files that they import or open come from \p Disk.
llvm::Expected<std::vector<PythonFile>>
findPythonKernels(const Arguments &Modules, llvm::vfs::FileSystem &Disk);

} // namespace warplint

#endif
