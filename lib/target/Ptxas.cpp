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

std::optional<Compiled>
CompiledFunctions::kernel(StringRef Name, ArrayRef<std::string> Called) const {
  const auto It = Kernels.find(Name);
  if (It == Kernels.end())
    return std::nullopt;
  Compiled Whole = It->second;
  for (const std::string &Callee : Called) {
    const Compiled Own = Callees.lookup(Callee);
    Whole.FrameBytes += Own.FrameBytes;
    Whole.SpillStores += Own.SpillStores;
    Whole.SpillLoads += Own.SpillLoads;
    Whole.CalleeSpills |= Own.SpillStores > 0;
  }
  return Whole;
}

CompiledFunctions parsePtxasLog(StringRef Log, bool Relocatable) {
  CompiledFunctions Result;
  StringRef Entry;
  Compiled *Kernel = nullptr, *Current = nullptr;
  bool IsPart = false;
  for (const StringRef Line : split(Log, '\n')) {
    if (Line.contains("Compiling entry function '")) {
      Entry = Line.split('\'').second.split('\'').first;
      Kernel = &Result.Kernels[comparableName(Entry)];
    } else if (Line.contains("Function properties for ")) {
      // A copy that is made for some callers has a suffix.
      const StringRef Name = Line.split(" for ").second.trim();
      IsPart = Name != Entry && !Relocatable;
      Current = Name == Entry || IsPart
                    ? Kernel
                    : &Result.Callees[comparableName(Name.rsplit('$').first)];
    } else if (Current && IsPart) {
      // The kernel's frame has this one's already, but not its spills.
      Current->SpillStores += numberBefore(Line, " bytes spill stores");
      Current->SpillLoads += numberBefore(Line, " bytes spill loads");
    } else if (Current) {
      auto Raise = [&](int64_t &Figure, StringRef Words) {
        Figure = std::max(Figure, numberBefore(Line, Words));
      };
      Raise(Current->FrameBytes, " bytes stack frame");
      Raise(Current->FrameBytes, " bytes cumulative stack size");
      Raise(Current->SpillStores, " bytes spill stores");
      Raise(Current->SpillLoads, " bytes spill loads");
      Raise(Current->Registers, " registers");
    }
  }
  return Result;
}

} // namespace warplint
