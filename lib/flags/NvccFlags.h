// Reads nvcc's command line.

#ifndef WARPLINT_FLAGS_NVCCFLAGS_H
#define WARPLINT_FLAGS_NVCCFLAGS_H

#include "support/Text.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <string>
#include <vector>

namespace warplint {

/// Starts each of ptxas's options among those for the machine code.
constexpr llvm::StringLiteral PtxasFlag = "-Xptxas=";

/// What a command says about how its source is to be read.
struct NvccFlags {
  /// Macros, search paths and the language standard, as Clang spells them.
  Arguments Source;
  /// The options that bear on the machine code, as nvcc spells them.
  Arguments Codegen;
  /// It has `-G`.
  bool DebugsDevice = false;
  /// Every architecture that is named, such as "compute_90" or "native".
  Arguments Architectures;
  /// They are all as CMake writes one that it builds as PTX and machine code.
  bool SpelledByCMake = true;
  /// From `-x`.
  std::string Language;
  /// From `-ccbin`.
  std::string HostCompiler;
  /// From Clang's `--cuda-path`.
  std::string CudaPath;
  /// Options that neither nvcc nor Clang knows.
  Arguments Unknown;
  /// The words that are no option.
  Arguments Files;
};

/// Splits an options file or a variable as a shell would.
Arguments splitWords(llvm::StringRef Text);

/// \p Flags follow the compiler's name, and may be mixed with a host compiler's
/// or Clang's. Paths become absolute against \p Directory. Fails if an options
/// file cannot be read or an option lacks its value.
llvm::Expected<NvccFlags> parseNvccFlags(const Arguments &Flags,
                                         llvm::StringRef Directory,
                                         llvm::vfs::FileSystem &Files);

} // namespace warplint

#endif
