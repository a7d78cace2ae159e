// Turns a CUDA compile command into one that Clang can parse the unit with.

#ifndef WARPLINT_FLAGS_TRANSLATE_H
#define WARPLINT_FLAGS_TRANSLATE_H

#include "flags/Compilers.h"
#include "flags/Toolkit.h"

namespace warplint {

struct Translation {
  /// Clang's flags for the device pass, without the compiler and the file.
  Arguments Flags;
  Toolkit Cuda;
  bool NamesArchitecture = false;
  /// The command's other architectures, as Clang names them.
  Arguments OlderArchitectures;
  /// The options that were left out because nothing knows them.
  Arguments Unknown;

  /// The command that has nvcc compile the same device code, without its mode,
  /// input and output. Empty if the build does not use nvcc.
  Arguments Nvcc;
  bool DebugsDevice = false;

  Translation forArchitecture(llvm::StringRef Name) const;
  CompileCommand commandFor(llvm::StringRef File,
                            llvm::StringRef Directory) const;
};

llvm::Expected<Translation> translate(Compiler C, llvm::StringRef Directory);

/// The newest of nvcc's architectures, as the nearest one that Clang knows.
llvm::Expected<std::string> newestArchitecture(const Arguments &Names,
                                               const Toolkit &Cuda);

} // namespace warplint

#endif
