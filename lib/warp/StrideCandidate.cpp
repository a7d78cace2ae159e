#include "warp/StrideCandidate.h"
#include "model/Divisions.h"

namespace warplint {

const Value *StrideCandidate::laneAtom() const {
  for (const auto &[Atoms, Factor] : address().terms())
    for (const unsigned Id : Atoms)
      if (const Lanes &L = In->evaluate(Math->atom(Id));
          L.Values[0] != L.Values[Period] ||
          L.Values[0] != L.Values[size_t{2} * Period])
        return Math->atom(Id);
  return nullptr;
}

Polynomial StrideCandidate::laneCoefficient() const {
  const Value *Atom = laneAtom();
  return Atom ? address().coefficientOf(*Atom) : Polynomial();
}

llvm::SmallVector<const Value *, 2> StrideCandidate::unitAtoms() const {
  llvm::SmallVector<const Value *, 2> Units;
  for (const auto &[Atoms, Factor] : address().terms())
    if (Atoms.size() == 1 && !Math->atom(Atoms[0])->Base &&
        std::abs(Factor) <= MemOp->Bytes)
      Units.push_back(Math->atom(Atoms[0]));
  return Units;
}

bool endsAt(const Loop &L, const Polynomial &Stride) {
  bool Found = false;
  walk(L.Continues, [&](const Value *V) {
    return !(Found |= !Stride.coefficientOf(*V).terms().empty());
  });
  return Found;
}

const Value *flatIndexOf(const Value *Coordinate) {
  const Value *Inner = dividendOfRemainder(Coordinate);
  Inner = Inner ? Inner : dividendOf(Coordinate);
  return Inner ? flatIndexOf(Inner) : Coordinate;
}

} // namespace warplint
