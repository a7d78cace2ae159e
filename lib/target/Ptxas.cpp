#include "target/Ptxas.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

std::string comparableName(StringRef Mangled) {
  // With -rdc, nvcc makes a static kernel's name unique to its file.
  static const Regex Prefix("^__nv_static_[0-9]+_.*_(_Z[A-Z0-9].*)$"),
      Scope("_INTERNAL_[A-Za-z0-9_]*::");
  std::string Name = demangle(Prefix.sub("\\1", Mangled));
  while (Scope.match(Name))
    Name = Scope.sub("", Name);
  return Name;
}

/// The number before \p Words in \p Line; zero if it has none.
static int64_t numberBefore(StringRef Line, StringRef Words) {
  const size_t End = Line.find(Words);
  const StringRef Before = End == StringRef::npos ? "" : Line.take_front(End);
  int64_t Number = 0;
  return to_integer(Before.substr(Before.find_last_not_of("0123456789") + 1),
                    Number, 10)
             ? Number
             : 0;
}

CompiledKernels parsePtxasLog(StringRef Log) {
  CompiledKernels Result;
  StringRef Entry;
  Compiled *Kernel = nullptr;
  bool IsOwn = false;
  for (const StringRef Line : split(Log, '\n')) {
    if (Line.contains("Compiling entry function '")) {
      Entry = Line.split('\'').second.split('\'').first;
      Kernel = &Result[comparableName(Entry)];
    } else if (Line.contains("Function properties for ")) {
      IsOwn = Line.split(" for ").second.trim() == Entry;
    } else if (Kernel && IsOwn) {
      auto Raise = [&](int64_t &Figure, StringRef Words) {
        Figure = std::max(Figure, numberBefore(Line, Words));
      };
      Raise(Kernel->FrameBytes, " bytes stack frame");
      Raise(Kernel->FrameBytes, " bytes cumulative stack size");
      Raise(Kernel->SpillStores, " bytes spill stores");
      Raise(Kernel->SpillLoads, " bytes spill loads");
      Raise(Kernel->Registers, " registers");
    }
  }
  return Result;
}

} // namespace warplint
