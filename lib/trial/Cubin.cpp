// NVIDIA does not document this ELF file's own sections. What is said of them
// here is what nvcc 13.0 writes.

#include "trial/Cubin.h"
#include "target/Ptxas.h"
#include "llvm/Object/ELF.h"

using namespace llvm;

namespace warplint {

/// In a symbol's st_other.
constexpr unsigned EntryFlag = 0x10;

static bool isCompilersOwn(StringRef Symbol) {
  return any_of(std::array{"$", ".", "__unnamed_", "__cudart_"},
                [&](StringRef Start) { return Symbol.starts_with(Start); });
}

/// \p Graph is pairs of 32-bit symbol numbers: a caller, and what it calls.
static bool calls(StringRef Graph, uint32_t Caller, uint32_t Callee) {
  bool IsListed = false;
  for (; Graph.size() >= 8; Graph = Graph.drop_front(8))
    if (support::endian::read32le(Graph.data() + 4) == Callee) {
      if (support::endian::read32le(Graph.data()) == Caller)
        return true;
      IsListed = true;
    }
  return !IsListed;
}

Expected<Cubin> parseCubin(std::string Image) {
  using Elf = object::ELF64LEFile;
  Expected<Elf> File = Elf::create(Image);
  Elf::Elf_Shdr_Range Sections;
  if (Error Failure =
          File ? File->sections().moveInto(Sections) : File.takeError())
    return std::move(Failure);
  auto Text = [](Expected<StringRef> Found) {
    return expectedToOptional(std::move(Found)).value_or("");
  };
  std::vector<StringRef> Names;
  StringMap<StringRef> Contents;
  const Elf::Elf_Shdr *Table = nullptr;
  for (const Elf::Elf_Shdr &S : Sections) {
    Names.push_back(Text(File->getSectionName(S)));
    if (S.sh_type != ELF::SHT_NOBITS)
      Contents[Names.back()] = StringRef(Image).substr(S.sh_offset, S.sh_size);
    Table = S.sh_type == ELF::SHT_SYMTAB ? &S : Table;
  }
  Elf::Elf_Sym_Range Symbols;
  if (Error Failure = File->symbols(Table).moveInto(Symbols))
    return std::move(Failure);
  if (Symbols.empty())
    return createStringError("it has no symbols");
  const StringRef Strings = Text(File->getStringTableForSymtab(*Table));

  std::map<uint32_t, StringRef> Externals;
  std::map<StringRef, const Elf::Elf_Sym *> Defined;
  for (const auto &[I, S] : enumerate(Symbols))
    if (S.isUndefined() && S.getType() == ELF::STT_FUNC)
      Externals[I] = Text(S.getName(Strings));
    else if (S.st_size && S.st_shndx < Names.size())
      Defined[Text(S.getName(Strings))] = &S;

  Cubin Result;
  for (const auto &[Symbol, S] : Defined) {
    const StringRef Section = Names[S->st_shndx];
    if (S->getType() == ELF::STT_FUNC && S->st_other & EntryFlag) {
      Cubin::Kernel &K = Result.Kernels[comparableName(Symbol)];
      K.Symbol = Symbol;
      K.Code = (Contents.lookup(Section) +
                Contents.lookup((".nv.constant2." + Symbol).str()))
                   .str();
      for (const auto &[Number, Name] : Externals)
        if (calls(Contents.lookup(".nv.callgraph"), S - Symbols.data(), Number))
          K.Calls.emplace(Name);
    } else if (Symbol.starts_with("__const")) {
      Result.Tables.emplace(
          Contents.lookup(Section).substr(S->st_value, S->st_size));
    } else if ((Section.starts_with(".nv.global") ||
                Section == ".nv.constant3") &&
               !isCompilersOwn(Symbol)) {
      // Two static variables of a function may have one name.
      std::string Name = comparableName(Symbol);
      while (Result.Variables.count(Name))
        Name += '\'';
      const StringRef Initial =
          Contents.lookup(Section).substr(S->st_value, S->st_size);
      Result.Variables[Name] = {Symbol.str(), S->st_size,
                                Section == ".nv.constant3",
                                Initial.rtrim('\0').str()};
    }
  }
  Result.Image = std::move(Image);
  return Result;
}

bool runsAlike(const Cubin &A, const Cubin &B, const std::string &Kernel) {
  return A.Kernels.count(Kernel) && B.Kernels.count(Kernel) &&
         A.Kernels.at(Kernel).Code == B.Kernels.at(Kernel).Code &&
         includes(B.Tables, A.Tables) &&
         all_of(A.Variables, [&](const auto &Own) {
           const auto Other = B.Variables.find(Own.first);
           return Other == B.Variables.end() ||
                  Other->second.Initial == Own.second.Initial;
         });
}

} // namespace warplint
