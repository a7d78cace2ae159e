#include "warp/StrideShapes.h"
#include "model/Divisions.h"
#include "warp/StrideNames.h"
#include "clang/AST/Expr.h"
#include <numeric>

namespace warplint {

/// Whether the source declares rows, as in `float (*m)[48]`.
static bool indexesRows(const StrideCandidate &C) {
  const auto *Element =
      clang::dyn_cast<clang::ArraySubscriptExpr>(C.MemOp->At.Node);
  const auto *Row = Element ? clang::dyn_cast<clang::ArraySubscriptExpr>(
                                  Element->getBase()->IgnoreParenImpCasts())
                            : nullptr;
  return Row && Row->getType()->isArrayType() && C.stride() > SectorBytes;
}

/// The axis along which neighbouring threads are side by side in memory.
static unsigned contiguousAxis(const StrideCandidate &C, WarpSample &Sample) {
  static const std::array<char, 3> Keys = {};
  for (unsigned Axis : {1, 2}) {
    const bool Threads = Sample.Config.Block[Axis] > 1;
    const std::optional<int64_t> Step = Sample.displacement(
        C.MemOp->Address, *C.In, &Keys[Axis], [&](auto &Where) {
          ++(Threads ? Where.ThreadShift : Where.BlockIndex)[Axis];
        });
    if (Step && *Step && std::abs(*Step) < C.stride() &&
        std::abs(*Step) <= std::max({C.MemOp->Bytes, SectorBytes / 2,
                                     std::min(C.UsedBytes, SectorBytes)}))
      return Axis;
  }
  return 0;
}

/// Whether a thin block is all that keeps the lanes apart.
static bool isNarrow(const StrideCandidate &C, WarpSample &Sample) {
  static const char Key = 0;
  if (Sample.Config.Block[0] != 1)
    return C.Period > 1;
  const std::optional<int64_t> Step =
      Sample.displacement(C.MemOp->Address, *C.In, &Key,
                          [](auto &Where) { ++Where.ThreadShift[0]; });
  return Step && *Step && std::abs(*Step) <= C.MemOp->Bytes;
}

/// Whether lanes follow the remainder of a flat index, and memory another of
/// its coordinates.
static bool isMisMapped(const StrideCandidate &C) {
  const Value *Atom = C.laneAtom();
  return Atom && dividendOfRemainder(Atom) &&
         llvm::any_of(C.unitAtoms(), [&](const Value *Unit) {
           return Unit != Atom && Unit != flatIndexOf(Unit) &&
                  flatIndexOf(Unit) == flatIndexOf(Atom);
         });
}

/// As in `a[t * n + t]`.
static bool isDiagonal(const StrideCandidate &C) {
  const Polynomial Stride = C.laneCoefficient();
  return Stride.terms().size() > 1 && Stride.constantTerm() == C.MemOp->Bytes &&
         C.unitAtoms().size() == 1;
}

/// Whether the address shows which dimension is the contiguous one.
static bool showsLayout(const StrideCandidate &C) {
  const Polynomial Stride = C.laneCoefficient();
  unsigned OtherStrides = 0;
  for (const auto &[Atoms, Factor] : C.address().terms()) {
    if (Atoms.size() == 1 && !C.Math->atom(Atoms[0])->Base &&
        std::abs(Factor / 2) <= C.MemOp->Bytes && std::abs(Factor) > 1)
      return true;
    OtherStrides +=
        Atoms.size() > 1 &&
        llvm::none_of(Stride.terms(), [&, Term = &Atoms](auto &T) {
          return !T.first.empty() && llvm::is_contained(*Term, T.first.front());
        });
  }
  // A stride in bytes may be the element's own size.
  const bool InElements = llvm::all_of(Stride.terms(), [&](const auto &Term) {
    return Term.second % C.MemOp->Width == 0;
  });
  return InElements && !OtherStrides;
}

/// The bytes of one record or slice that a thread touches, for each record.
static llvm::DenseMap<int64_t, int64_t>
usedBytes(llvm::ArrayRef<StrideCandidate> Group) {
  const int64_t Stride = Group.front().stride();
  std::map<int64_t, int64_t> Pieces;
  for (const StrideCandidate &C : Group) {
    const int64_t Trips =
        C.Walk ? std::min(C.Walk->MaxTrips.value_or(MaxRecordBytes),
                          MaxRecordBytes)
               : 1;
    for (int64_t I = 0; I < Trips && I * C.Step < Stride; ++I) {
      int64_t &Bytes =
          Pieces[C.Offset / Stride * Stride + (C.Offset + I * C.Step) % Stride];
      Bytes = std::max(Bytes, C.MemOp->Bytes);
    }
  }
  llvm::DenseMap<int64_t, int64_t> Used;
  int64_t End = 0;
  for (const auto &[Start, Bytes] : Pieces) {
    Used[Start / Stride] +=
        std::max<int64_t>(Start + Bytes - std::max(Start, End), 0);
    End = std::max(End, Start + Bytes);
  }
  return Used;
}

static int64_t alignmentOfSlice(const StrideCandidate &C,
                                const KernelModel &Model) {
  int64_t Alignment = MaxAccessBytes;
  for (const auto &[Atoms, Factor] : C.address().terms()) {
    if (Atoms.empty() || C.Math->atom(Atoms[0])->Base ||
        (Atoms.size() == 1 && C.Math->atom(Atoms[0])->is(Op::Counter) &&
         std::abs(Factor) <= C.Step))
      continue;
    const bool InRows =
        C.Walk && llvm::any_of(Atoms, [&](unsigned Id) {
          return Model.variation(C.Math->atom(Id)) == Variation::Grid &&
                 !C.Math->atom(Id)->InLoop &&
                 endsAt(*C.Walk, Polynomial(1, {Id}));
        });
    Alignment =
        InRows ? Alignment : std::gcd(Alignment, Factor % MaxAccessBytes);
  }
  return Alignment;
}

/// As in `p[0]`, `p[1]` and `p[2]`, which are a short row and no column.
static bool hasSeveralFields(llvm::ArrayRef<StrideCandidate> Group,
                             const StrideCandidate &C) {
  return llvm::any_of(Group, [&](const StrideCandidate &Other) {
    return Other.MemOp->Kind == C.MemOp->Kind &&
           std::abs(Other.Offset - C.Offset) == C.MemOp->Bytes;
  });
}

static void describeStride(StrideCandidate &C) {
  const Polynomial Stride = C.laneCoefficient();
  if (Stride.constant())
    return;
  C.StrideText = C.Math->spell(Stride);
  if (Stride.terms().size() == 1 && Stride.terms().begin()->first.size() == 1)
    C.Length = C.Math->atom(Stride.terms().begin()->first.front());
}

void sortIntoShapes(llvm::MutableArrayRef<StrideCandidate> Group,
                    const KernelModel &Model, WarpSample &Sample) {
  using Shape = StridedAccess::Shape;
  const llvm::DenseMap<int64_t, int64_t> Used = usedBytes(Group);
  const bool IsWalked = llvm::any_of(
      Group, [](const StrideCandidate &C) { return C.Walk != nullptr; });
  for (StrideCandidate &C : Group) {
    // The next record is the next thread's own, which may use more of it.
    const int64_t Record = C.Offset / C.stride();
    const int64_t Most = std::max({Used.lookup(Record - 1), Used.lookup(Record),
                                   Used.lookup(Record + 1)});
    C.UsedBytes = std::min(Most, C.stride());
    C.Axis = contiguousAxis(C, Sample);
    C.IsRecord = !C.StrideAssumed && C.MemOp->RecordBytes == C.stride();
    if (isNarrow(C, Sample))
      C.Is = Shape::Narrow;
    else if (C.Axis)
      C.Is = Shape::Swapped;
    else if (isMisMapped(C))
      C.Is = Shape::Mapping;
    else if (IsWalked || C.UsedBytes * 4 > C.stride() * 3 ||
             (C.UsedBytes >= SectorBytes && C.stride() > MaxRecordBytes) ||
             (C.StrideAssumed && hasSeveralFields(Group, C)))
      C.Is = Shape::Slice;
    else if (C.IsRecord || (C.stride() <= MaxRecordBytes && !indexesRows(C)))
      C.Is = Shape::Field;
    else if (C.StrideAssumed && !showsLayout(C))
      C.Is = Shape::View;
    if (C.StrideAssumed)
      describeStride(C);
    C.IsDiagonal = C.Is == Shape::Column && isDiagonal(C);
    C.Alignment = alignmentOfSlice(C, Model);
    nameIndices(C, Model, *C.In);
    if (C.UnitName && C.Is == Shape::Mapping)
      C.Doubt =
          "the kernel may be meant for views with another innermost stride";
    else if (C.UnitName && C.StrideAssumed && C.laneCoefficient().constant())
      C.Doubt = "its stride may be the small step of a window";
  }
}

} // namespace warplint
