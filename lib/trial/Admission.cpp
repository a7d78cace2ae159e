#include "trial/Admission.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

Expected<Cubin> liveCubin(const wire::TrialRequest &Asked) {
  // Several modules may have one template's kernel.
  const std::set<std::string> Siblings(Asked.Siblings.begin(),
                                       Asked.Siblings.end());
  auto Symbols = [](const auto &Table) {
    std::set<std::string> All;
    for (const auto &Entry : make_second_range(Table))
      All.insert(Entry.Symbol);
    return All;
  };
  std::optional<Cubin> Found;
  for (const std::string &Image : Asked.Cubins) {
    std::optional<Cubin> Own = expectedToOptional(parseCubin(Image));
    if (!Own || (Asked.Cubins.size() > 1 && Symbols(Own->Kernels) != Siblings))
      continue;
    if (Found && Symbols(Found->Variables) != Symbols(Own->Variables))
      return createStringError("two of the program's modules have this kernel, "
                               "with other variables");
    Found = std::move(Own);
  }
  if (!Found)
    return createStringError("the program's machine code for it was not seen");
  return std::move(*Found);
}

Error checkCalls(const Cubin::Kernel &Kernel) {
  for (const StringRef Name : Kernel.Calls)
    // An assertion that fails is a fault like any other.
    if (Name != "__assertfail")
      return createStringError("it may call " +
                               (Name == "vprintf" ? "printf" : Name) +
                               ", which cannot be undone");
  return Error::success();
}

Expected<wire::Variant> variantOf(const Cubin &Built, const Cubin &Control,
                                  const Cubin &Live, const std::string &Name) {
  const std::string Cause =
      &Built == &Control
          ? "; build the program again, and give warplint the build's flags"
          : " after the edit";
  const auto Kernel = Built.Kernels.find(Name);
  if (Kernel == Built.Kernels.end())
    return createStringError("nvcc makes no kernel of this name" + Cause);
  if (Error Failure = checkCalls(Kernel->second))
    return std::move(Failure);
  wire::Variant Made;
  Made.Cubin = Built.Image;
  Made.Symbol = Kernel->second.Symbol;
  for (const auto &[Variable, Theirs] : Live.Variables) {
    const auto Own = Built.Variables.find(Variable);
    if (Own == Built.Variables.end() || Own->second.Bytes != Theirs.Bytes)
      return createStringError(Twine("the variable '") + Variable +
                               "' is unmatched" + Cause);
    // The program's values would hide an edit of the first ones.
    const bool IsEdited =
        Own->second.Initial != Control.Variables.at(Variable).Initial;
    Made.Globals.push_back(IsEdited ? "" : Own->second.Symbol);
  }
  return Made;
}

static Error checkSource(const EditedUnit &Unit, const Signature &Kernel,
                         const Sources &Files) {
  auto Has = [&](const Outline &In) {
    return any_of(In.Kernels, [&](const Signature &S) {
      return S.Name == Kernel.Name && S.Parameters == Kernel.Parameters;
    });
  };
  if (Has(*Unit.Before) && !Has(Unit.After))
    return createStringError(
        "the edit changes the kernel's name or parameters, "
        "which one launch cannot show");
  std::multiset<StringRef> Left;
  for (const Note &Function : Unit.After.HostCode)
    Left.insert(Function.Message);
  for (const Note &Function : Unit.Before->HostCode) {
    const auto It = Left.find(Function.Message);
    if (It == Left.end())
      return createStringError("the edit changes host code in '" +
                               StringRef(Function.Message).rsplit(' ').first +
                               "' at " + Files.place(Function.At) +
                               ", which one launch cannot show");
    Left.erase(It);
  }
  return Error::success();
}

static std::vector<const LaunchFormula *> launchesOf(const Signature &Kernel,
                                                     const Outline &In) {
  std::vector<const LaunchFormula *> Found;
  for (const LaunchFormula &Site : In.Launches)
    if (Site.Kernel == Kernel.Name)
      Found.push_back(&Site);
  return Found;
}

Expected<wire::Shape> launchAfterEdit(ArrayRef<EditedUnit> Units,
                                      const Signature &Kernel,
                                      const wire::Row &Launch,
                                      const Sources &Files) {
  MadeLaunch Made{Launch.Size, {}};
  for (const auto &[Place, Value] : zip(Kernel.Integers, Launch.Integers))
    if (Value)
      Made.Arguments.push_back({Place.Parameter, Place.Offset, *Value});

  bool AnyEdited = false;
  std::vector<std::optional<wire::Shape>> Shapes;
  for (const EditedUnit &Unit : Units) {
    if (Error Failure = checkSource(Unit, Kernel, Files))
      return std::move(Failure);
    for (const auto &[Old, New] : zip(launchesOf(Kernel, *Unit.Before),
                                      launchesOf(Kernel, Unit.After))) {
      AnyEdited |= Old->Sides != New->Sides;
      if (mayHaveMade(*Old, Made))
        Shapes.push_back(shapeAfterEdit(*Old, *New, Made));
    }
  }
  if (!AnyEdited)
    return Launch.Size;
  if (Shapes.empty() || !all_of(Shapes, [&](const auto &S) {
        return S && S->key() == Shapes.front()->key();
      }))
    return createStringError("the edit's grid, block or shared memory does not "
                             "follow from this launch's sizes and arguments");
  return *Shapes.front();
}

} // namespace warplint
