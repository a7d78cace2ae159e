// The CUDA programs in the strings of Python files.

#ifndef WARPLINT_PROJECT_PYTHONKERNELS_H
#define WARPLINT_PROJECT_PYTHONKERNELS_H

#include "project/NvccFlags.h"

namespace warplint {

/// A file with none of these need not be parsed.
constexpr std::array<llvm::StringRef, 6> PythonKernelWords = {
    "__global__",   "RawKernel",   "RawModule",
    "SourceModule", "load_inline", "nvrtc"};

struct PythonPlace {
  unsigned Line = 1, Column = 1;
};

struct PythonProgram {
  /// From Offset in the text on, the characters lie Step apart from At.
  struct Run {
    size_t Offset = 0;
    PythonPlace At;
    unsigned Step = 0;
  };

  /// Of the call that compiles it.
  PythonPlace At;
  std::string Text;
  std::vector<Run> Runs;
  Arguments Options, Folders;
  /// False if the call has more of those, which only running it would tell.
  bool Complete = true;

  /// Where a line and column of Text are in the Python file.
  PythonPlace placeOf(unsigned Line, unsigned Column) const;
};

struct PythonFile {
  std::vector<PythonProgram> Programs;
  /// Kernels whose source is not known, and why.
  std::vector<std::pair<PythonPlace, std::string>> LeftOut;
};

/// One for each of \p Texts, which Python's own parser reads.
llvm::Expected<std::vector<PythonFile>>
findPythonKernels(const Arguments &Texts);

} // namespace warplint

#endif
