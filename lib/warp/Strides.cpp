#include "warp/Strides.h"
#include "model/Divisions.h"
#include "model/Guards.h"
#include "model/Source.h"
#include "warp/Joining.h"
#include "warp/StrideNames.h"
#include "warp/Views.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/MapVector.h"
#include <numeric>
#include <set>

namespace warplint {
namespace {

using Shape = StridedAccess::Shape;

/// Beyond this, the bytes between two threads are a row and not a record.
constexpr int64_t MaxRecordBytes = 256;

struct Candidate : StridedAccess {
  Warp *In = nullptr;
  /// The first lane's distance from the start of the buffer.
  int64_t Offset = 0;
  /// The lanes between those that lie a stride apart.
  unsigned Period = 1;
};

/// Sorts the accesses that are strided under one launch into shapes.
class Classifier {
public:
  Classifier(const KernelModel &Model, WarpSample &Sample)
      : Model(Model), Sample(Sample), Math(Model, Sample.Config) {}

  std::vector<StridedAccess> run() {
    // The accesses to one buffer at one stride share a layout.
    llvm::MapVector<std::pair<const Object *, int64_t>, std::vector<Candidate>>
        Layouts;
    for (const Access &A : Model.Accesses)
      if (std::optional<Candidate> C = measure(A))
        Layouts[{A.Target, C->stride()}].push_back(std::move(*C));

    std::vector<StridedAccess> Result;
    for (std::vector<Candidate> &Group : llvm::make_second_range(Layouts)) {
      classify(Group);
      llvm::copy_if(Group, std::back_inserter(Result), [&](const Candidate &C) {
        return !isRemainder(C) && !isTail(C) &&
               !joiningOf(Model).isRepeated(*C.MemOp);
      });
    }
    return Result;
  }

private:
  std::optional<Candidate> measure(const Access &A) {
    if (!A.isIn(Space::Global) || !Model.isLive(A) || A.Width <= 0 ||
        A.Target->LibraryLayout ||
        Model.variation(A.Address) != Variation::Thread)
      return std::nullopt;
    std::optional<WarpSample::Measured> M = Sample.measure(A);
    if (!M)
      return std::nullopt;
    Lanes At = M->In->evaluate(A.Address);
    const LaneMask Active = M->In->active(A.At.Guard);
    const int64_t Width = joiningOf(Model).widthOf(A);
    if (Width > A.Width)
      M->Cost = countSectors(At = alignedDown(At, Width), Active, Width);
    if (M->Cost.ratio() < MinStridedRatio && M->Cost.ActiveLanes == WarpSize &&
        A.At.In->Depth > 1)
      Coalesced.insert(placeOf(A));
    if (M->Cost.Stride && M->Cost.ActiveLanes >= WarpSize / 2)
      (M->Cost.ratio() < MinStridedRatio ? CoalescedBuffers : StridedBuffers)
          .insert(A.Target);
    if (M->Cost.ratio() < MinStridedRatio)
      return std::nullopt;

    Candidate C;
    C.MemOp = &A;
    C.Cost = M->Cost;
    C.Config = Sample.Config;
    C.In = M->In;
    C.Request = {At, Active, Width};
    C.Offset = Warp::offsetOf(C.In->evaluate(A.Address).Values[0]);
    if (findChunkOfRows(C))
      return C;
    if (C.stride() <= Width && !measureRows(C))
      return std::nullopt;
    C.StrideAssumed = strideIsAssumed(C);
    const Value *Atom = laneAtom(C);
    C.RowFromData = Atom && Atom->is(Op::Load) &&
                    layoutsOf(Model).RowBounds.contains(Atom->address());
    // A bounded run-time stride, such as min(n, 4), may well be 1.
    if (C.StrideAssumed && C.stride() < Warp::Large / 2)
      return std::nullopt;
    findWalk(C);
    C.PickedByData =
        (C.Walk && isPickedByData(C)) || isFirstHit(C) || isAppend(C);
    const bool Shares = Atom && isShareOfThreads(Atom);
    C.IsChunk = Shares || (C.Walk && anyStrideFactor(C, [&](const Value *V) {
                             return V->is(Op::Div) &&
                                    endsAt(*C.Walk, Polynomial(1, {V->Id}));
                           }));
    if (C.RowFromData || Shares
            ? !C.Walk
            : C.StrideAssumed && (changesInLoop(C) || mayBeStep(C)))
      return std::nullopt;
    return C;
  }

  /// The atoms that move the address by about one element.
  llvm::SmallVector<const Value *, 2> unitAtoms(const Candidate &C) {
    llvm::SmallVector<const Value *, 2> Units;
    for (const auto &[Atoms, Factor] : Math.expand(C.MemOp->Address).terms())
      if (Atoms.size() == 1 && !Math.atom(Atoms[0])->Base &&
          std::abs(Factor) <= C.MemOp->Bytes)
        Units.push_back(Math.atom(Atoms[0]));
    return Units;
  }

  /// Each thread walks its share of a flat index, whose remainder is the
  /// column.
  bool findChunkOfRows(Candidate &C) {
    const Loop *L = C.MemOp->At.InLoop;
    for (const Value *Unit : unitAtoms(C))
      if (const Value *Flat = L ? dividendOfRemainder(Unit) : nullptr;
          Flat && Math.expand(Flat).coefficientOf(*L->Counter).constant() == 1)
        if (const Lanes &Index = C.In->evaluate(Flat);
            Index.Assumed &&
            applyOperator(Op::Sub, Index.Values[1], Index.Values[0]) >=
                Warp::Large / 2) {
          C.Walk = L;
          C.Step = C.MemOp->Bytes;
          C.Cost.Stride = Warp::Large * C.Step;
          return C.IsChunk = C.StrideAssumed = true;
        }
    return false;
  }

  /// Each lane makes it once in a search, in a trip that its own data picks.
  bool isFirstHit(const Candidate &C) const {
    const Point &At = C.MemOp->At;
    for (const Loop *L = At.InLoop; L; L = L->At.InLoop)
      if (runsOnceIn(At, *L))
        for (const Value *G = At.Guard; G && G != L->At.Guard;
             G = G->outerGuard())
          if (Model.variation(G->condition()) >= Variation::Thread &&
              !C.In->evaluate(G->condition()).Known)
            return true;
    return false;
  }

  /// Whether \p C takes the last few elements, where a test of bounds keeps a
  /// wider access from them.
  bool isTail(const Candidate &C) const {
    const Access &A = *C.MemOp;
    for (const Value *G = A.At.Guard; G; G = G->outerGuard()) {
      const Value *Test = G->condition();
      if (const Lanes &Holds = C.In->evaluate(Test);
          !Holds.Assumed || !Holds.uniform() || Holds.Values[0] ||
          Model.variation(Test) != Variation::Thread)
        continue;
      if (llvm::any_of(Model.Accesses, [&](const Access &Wide) {
            return Wide.Target == A.Target && Wide.Width > A.Width &&
                   Wide.At.Guard && Wide.At.Guard != G &&
                   Wide.At.Guard->outerGuard() == G->outerGuard();
          }))
        return true;
    }
    return false;
  }

  /// In a thin block, the stride lies between the rows of a warp.
  bool measureRows(Candidate &C) const {
    const int64_t Wide = Sample.Config.Block[0];
    const auto &At = C.In->evaluate(C.MemOp->Address).Values;
    if (Wide == 1 || Wide * C.MemOp->Width >= SectorBytes ||
        2 * Wide >= WarpSize || !Sample.Config.From->Block[0])
      return false;
    C.Period = Wide;
    C.Cost.Stride = *applyOperator(Op::Sub, At[Wide], At[0]);
    return applyOperator(Op::Sub, At[2 * Wide], At[Wide]) == C.Cost.Stride &&
           C.Cost.Stride != INT64_MIN &&
           applyOperator(Op::Sub, At[1], At[0]) == C.MemOp->Width &&
           C.stride() >= SectorBytes;
  }

  /// The first atom in the address that differs between lanes.
  const Value *laneAtom(const Candidate &C) {
    for (const auto &[Atoms, Factor] : Math.expand(C.MemOp->Address).terms())
      for (const unsigned Id : Atoms)
        if (const Lanes &L = C.In->evaluate(Math.atom(Id));
            L.Values[0] != L.Values[C.Period] ||
            L.Values[0] != L.Values[size_t{2} * C.Period])
          return Math.atom(Id);
    return nullptr;
  }

  Polynomial laneCoefficient(const Candidate &C) {
    const Value *Atom = laneAtom(C);
    return Atom ? Math.expand(C.MemOp->Address).coefficientOf(*Atom)
                : Polynomial();
  }

  /// As in a search for a value's bin, where lanes rarely meet.
  bool isPickedByData(const Candidate &C) const {
    const Loop &L = *C.Walk;
    llvm::SmallPtrSet<const Value *, 8> Tests;
    walk(L.Continues, [&](const Value *V) {
      return Tests.insert(V).second && V->isCondition();
    });
    for (const Value *G = C.MemOp->At.Guard; G && G != L.At.Guard;
         G = G->outerGuard()) {
      bool Loads = false;
      walk(G->condition(), [&](const Value *V) {
        Loads |= (V->is(Op::Load) || V->is(Op::Element) || V->is(Op::Opaque)) &&
                 Model.variation(V) >= Variation::Thread && variesIn(V, L);
        return !Loads && V->Id > L.Counter->Id;
      });
      if (!Loads && !Tests.contains(G->condition()) &&
          variesIn(G->condition(), L) && !C.In->evaluate(G->condition()).Known)
        return true;
    }
    return false;
  }

  /// As `if (hit) list[count++] = k`, where each lane has a count of its own.
  bool isAppend(const Candidate &C) {
    return C.MemOp->Kind == AccessKind::Store &&
           llvm::any_of(Math.expand(C.MemOp->Address).terms(),
                        [&](const auto &Term) {
                          const Value *V = Term.first.size() == 1
                                               ? Math.atom(Term.first[0])
                                               : nullptr;
                          return V && V->is(Op::Phi) && !V->step() &&
                                 V->InLoop == C.MemOp->At.InLoop &&
                                 V->initial()->isConstant(0) &&
                                 V->next()->is(Op::Select) &&
                                 Model.variation(V->next()->condition()) >=
                                     Variation::Thread;
                        });
  }

  bool anyStrideFactor(const Candidate &C,
                       llvm::function_ref<bool(const Value *)> Holds) {
    const Polynomial Stride = laneCoefficient(C);
    return llvm::any_of(Stride.terms(), [&](const auto &Term) {
      return llvm::any_of(Term.first,
                          [&](unsigned Id) { return Holds(Math.atom(Id)); });
    });
  }

  /// Such a stride belongs to a search or a transform, and not to a layout.
  bool changesInLoop(const Candidate &C) {
    return anyStrideFactor(C, [](const Value *Factor) {
      bool Changes = false;
      walk(Factor, [&](const Value *V) {
        Changes |= V->is(Op::Phi) && !V->step();
        return !Changes && !V->is(Op::Load);
      });
      return Changes;
    });
  }

  /// Whether the source declares rows, as in `float (*m)[48]`.
  static bool indexesRows(const Candidate &C) {
    const auto *Element =
        clang::dyn_cast<clang::ArraySubscriptExpr>(C.MemOp->At.Node);
    const auto *Row = Element ? clang::dyn_cast<clang::ArraySubscriptExpr>(
                                    Element->getBase()->IgnoreParenImpCasts())
                              : nullptr;
    return Row && Row->getType()->isArrayType() && C.stride() > SectorBytes;
  }

  /// Whether rows count from a lower bound, as in `(j - lo) * stride`. Columns
  /// then do too.
  bool hasOrigin(const Candidate &C, const Polynomial &Stride) {
    const Polynomial::Product &Factors = Stride.terms().begin()->first;
    return !Factors.empty() &&
           llvm::any_of(Math.expand(C.MemOp->Address).terms(),
                        [&](const auto &Term) {
                          return Term.second < 0 &&
                                 Term.first.size() == Factors.size() + 1 &&
                                 llvm::includes(Term.first, Factors) &&
                                 llvm::all_of(
                                     Term.first,
                                     [&](unsigned Id) {
                                       return Math.atom(Id)->is(Op::Argument);
                                     });
                        });
  }

  /// Whether the length of \p L comes from a factor of \p Stride, as a row's
  /// does and a window's does not.
  bool endsAt(const Loop &L, const Polynomial &Stride) const {
    bool Found = false;
    walk(L.Continues, [&](const Value *V) {
      return !(Found |= !Stride.coefficientOf(*V).terms().empty());
    });
    return Found;
  }

  /// Whether a run-time stride looks like the step of a convolution or a view,
  /// which is often 1, and not like the length of a row.
  bool mayBeStep(const Candidate &C) {
    const Value *Atom = laneAtom(C);
    const Polynomial Stride = laneCoefficient(C);
    // The stride lies inside a clamp or a choice.
    if (!Atom || Stride.constant())
      return !Atom || !Atom->is(Op::Phi);
    bool Transposes = false;
    for (const auto &[Atoms, Factor] : Math.expand(C.MemOp->Address).terms()) {
      if (Atoms.size() != 1 || std::abs(Factor / 2) > C.MemOp->Bytes)
        continue;
      const Value *Unit = Math.atom(Atoms[0]);
      // A window starts some padding before the thread's own element.
      if (Factor < 0 && Unit->is(Op::Argument) &&
          Stride.coefficientOf(*Unit).terms().empty() && !hasOrigin(C, Stride))
        return true;
      Transposes |= Unit->is(Op::Counter)
                        ? C.Walk && endsAt(*C.Walk, Stride)
                        : Unit != Atom && Unit != flatIndexOf(Unit) &&
                              Model.variation(Unit) >= Variation::Block;
    }
    // A remainder is the innermost coordinate of a flat index.
    return dividendOfRemainder(Atom) && !Transposes;
  }

  /// Whether \p C is the odd end of a helper's work that is otherwise
  /// coalesced.
  bool isRemainder(const Candidate &C) const {
    return Coalesced.count(placeOf(*C.MemOp));
  }

  using Place =
      std::tuple<const Object *, const clang::Stmt *, clang::SourceLocation>;
  static Place placeOf(const Access &A) {
    return {A.Target, A.At.Node, outermostLocation(A.At)};
  }

  bool strideIsAssumed(const Candidate &C) {
    const Polynomial Stride = laneCoefficient(C);
    for (const auto &[Atoms, Factor] : Stride.terms())
      for (const unsigned Id : Atoms)
        if (C.In->evaluate(Math.atom(Id)).Assumed)
          return true;
    return C.stride() >= Warp::Large &&
           C.In->evaluate(C.MemOp->Address).Assumed &&
           std::abs(Stride.constant().value_or(C.stride())) != C.stride();
  }

  void findWalk(Candidate &C) {
    for (const Loop *L = C.MemOp->At.InLoop; L; L = L->At.InLoop) {
      const std::optional<int64_t> Step =
          Sample.displacement(C.MemOp->Address, *C.In, L, [&](auto &Where) {
            Where.Iterations[L] = !Where.Iteration;
          });
      const int64_t Bytes = std::abs(Step.value_or(0));
      if (Bytes && Bytes < C.stride() && Bytes <= MaxRecordBytes &&
          (!C.Walk || Bytes < C.Step)) {
        C.Walk = L;
        C.Step = Bytes;
      }
    }
  }

  /// The axis along which neighbouring threads are side by side in memory.
  unsigned contiguousAxis(const Candidate &C) {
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
  bool isNarrow(const Candidate &C) {
    static const char Key = 0;
    if (Sample.Config.Block[0] != 1)
      return C.Period > 1;
    const std::optional<int64_t> Step =
        Sample.displacement(C.MemOp->Address, *C.In, &Key,
                            [](auto &Where) { ++Where.ThreadShift[0]; });
    return Step && *Step && std::abs(*Step) <= C.MemOp->Bytes;
  }

  /// What \p Coordinate is split from, by however many divisions.
  static const Value *flatIndexOf(const Value *Coordinate) {
    const Value *Inner = dividendOfRemainder(Coordinate);
    Inner = Inner ? Inner : dividendOf(Coordinate);
    return Inner ? flatIndexOf(Inner) : Coordinate;
  }

  /// Whether lanes follow the remainder of a flat index, and memory another of
  /// its coordinates.
  bool isMisMapped(const Candidate &C) {
    const Value *Atom = laneAtom(C);
    return Atom && dividendOfRemainder(Atom) &&
           llvm::any_of(unitAtoms(C), [&](const Value *Unit) {
             return Unit != Atom && Unit != flatIndexOf(Unit) &&
                    flatIndexOf(Unit) == flatIndexOf(Atom);
           });
  }

  /// As in `a[t * n + t]`.
  bool isDiagonal(const Candidate &C) {
    const Polynomial Stride = laneCoefficient(C);
    const auto Unit = Stride.terms().find({});
    return Stride.terms().size() > 1 && Unit != Stride.terms().end() &&
           Unit->second == C.MemOp->Bytes && unitAtoms(C).size() == 1;
  }

  /// Whether the address shows which dimension is the contiguous one.
  bool showsLayout(const Candidate &C) {
    const Polynomial Stride = laneCoefficient(C);
    unsigned OtherStrides = 0;
    for (const auto &[Atoms, Factor] : Math.expand(C.MemOp->Address).terms()) {
      if (Atoms.size() == 1 && !Math.atom(Atoms[0])->Base &&
          std::abs(Factor / 2) <= C.MemOp->Bytes && std::abs(Factor) > 1)
        return true;
      OtherStrides +=
          Atoms.size() > 1 &&
          llvm::none_of(Stride.terms(), [&, Term = &Atoms](auto &T) {
            return !T.first.empty() &&
                   llvm::is_contained(*Term, T.first.front());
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
  usedBytes(llvm::ArrayRef<Candidate> Group) {
    const int64_t Stride = Group.front().stride();
    std::map<int64_t, int64_t> Pieces;
    for (const Candidate &C : Group) {
      const int64_t Trips =
          C.Walk ? std::min(C.Walk->MaxTrips.value_or(MaxRecordBytes),
                            MaxRecordBytes)
                 : 1;
      for (int64_t I = 0; I < Trips && I * C.Step < Stride; ++I) {
        int64_t &Bytes = Pieces[C.Offset / Stride * Stride +
                                (C.Offset + I * C.Step) % Stride];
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

  int64_t alignmentOfSlice(const Candidate &C) {
    int64_t Alignment = MaxAccessBytes;
    for (const auto &[Atoms, Factor] : Math.expand(C.MemOp->Address).terms()) {
      if (Atoms.empty() || Math.atom(Atoms[0])->Base ||
          (Atoms.size() == 1 && Math.atom(Atoms[0])->is(Op::Counter) &&
           std::abs(Factor) <= C.Step))
        continue;
      const bool InRows =
          C.Walk && llvm::any_of(Atoms, [&](unsigned Id) {
            return Model.variation(Math.atom(Id)) == Variation::Grid &&
                   !Math.atom(Id)->InLoop &&
                   endsAt(*C.Walk, Polynomial(1, {Id}));
          });
      Alignment =
          InRows ? Alignment : std::gcd(Alignment, Factor % MaxAccessBytes);
    }
    return Alignment;
  }

  /// As in `p[0]`, `p[1]` and `p[2]`, which are a short row and no column.
  static bool hasSeveralFields(llvm::ArrayRef<Candidate> Group,
                               const Candidate &C) {
    return llvm::any_of(Group, [&](const Candidate &Other) {
      return Other.MemOp->Kind == C.MemOp->Kind &&
             std::abs(Other.Offset - C.Offset) == C.MemOp->Bytes;
    });
  }

  void classify(std::vector<Candidate> &Group) {
    const llvm::DenseMap<int64_t, int64_t> Used = usedBytes(Group);
    const auto Walker = llvm::find_if(
        Group, [](const Candidate &C) { return C.Walk != nullptr; });
    for (Candidate &C : Group) {
      // The next record is the next thread's own, which may use more of it.
      const int64_t Record = C.Offset / C.stride();
      const int64_t Most =
          std::max({Used.lookup(Record - 1), Used.lookup(Record),
                    Used.lookup(Record + 1)});
      C.UsedBytes = std::min(Most, C.stride());
      C.Axis = contiguousAxis(C);
      C.IsRecord = !C.StrideAssumed && C.MemOp->RecordBytes == C.stride();
      C.StridedBuffers = StridedBuffers.size();
      C.CoalescedBuffers = CoalescedBuffers.size();
      if (isNarrow(C))
        C.Is = Shape::Narrow;
      else if (C.Axis)
        C.Is = Shape::Swapped;
      else if (isMisMapped(C))
        C.Is = Shape::Mapping;
      else if (Walker != Group.end() || C.UsedBytes * 4 > C.stride() * 3 ||
               (C.UsedBytes >= SectorBytes && C.stride() > MaxRecordBytes) ||
               (C.StrideAssumed && hasSeveralFields(Group, C)))
        C.Is = Shape::Slice;
      else if (C.IsRecord || (C.stride() <= MaxRecordBytes && !indexesRows(C)))
        C.Is = Shape::Field;
      else if (C.StrideAssumed && !showsLayout(C))
        C.Is = Shape::View;
      if (C.StrideAssumed && !laneCoefficient(C).constant())
        C.StrideText = Math.spell(laneCoefficient(C));
      C.IsDiagonal = C.Is == Shape::Column && isDiagonal(C);
      C.Alignment = alignmentOfSlice(C);
      nameIndices(C, Model, *C.In);
      if (C.UnitName && C.Is == Shape::Mapping)
        C.Doubt =
            "the kernel may be meant for views with another innermost stride";
      else if (C.UnitName && C.StrideAssumed && laneCoefficient(C).constant())
        C.Doubt = "its stride may be the small step of a window";
    }
  }

  const KernelModel &Model;
  WarpSample &Sample;
  AddressAlgebra Math;
  std::set<Place> Coalesced;
  llvm::DenseSet<const Object *> StridedBuffers, CoalescedBuffers;
};

std::vector<StridedAccess> findStridedAccesses(const KernelModel &Model) {
  std::map<const Access *, StridedAccess> Found;
  for (WarpSample &Sample : samplesOf(Model))
    for (StridedAccess &S : Classifier(Model, Sample).run())
      Found.try_emplace(S.MemOp, std::move(S));

  // A name is weak evidence, so it must not end a finding in silence.
  for (const Configuration &Named : configurations(Model)) {
    Configuration Nameless = Named;
    Nameless.UnitStrides =
        unitStrides(layoutsOf(Model).NamelessViews, *Named.From);
    if (Nameless.UnitStrides == Named.UnitStrides)
      continue;
    WarpSample Sample(Nameless);
    for (StridedAccess &S : Classifier(Model, Sample).run()) {
      S.Doubt = "the name of its stride suggests another layout";
      if (const auto [It, New] = Found.try_emplace(S.MemOp, S);
          It->second.Is == Shape::View)
        It->second = std::move(S);
    }
  }
  const auto Values = llvm::make_second_range(Found);
  return {Values.begin(), Values.end()};
}

} // namespace

const std::vector<StridedAccess> &stridesOf(const KernelModel &Model) {
  return Model.analysis<findStridedAccesses>();
}

} // namespace warplint
