#include "warp/Strides.h"
#include "model/Divisions.h"
#include "model/Source.h"
#include "warp/Joining.h"
#include "warp/NeedlessAccesses.h"
#include "warp/RareAccesses.h"
#include "warp/StrideShapes.h"
#include "warp/Views.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace warplint {
namespace {

/// Finds the accesses that are strided under one launch.
class StrideFinder {
public:
  StrideFinder(const KernelModel &Model, WarpSample &Sample)
      : Model(Model), Sample(Sample), Math(Model, Sample.Config) {}

  std::vector<StridedAccess> run() {
    // The accesses to one buffer at one stride share a layout.
    llvm::MapVector<std::pair<const Object *, int64_t>,
                    std::vector<StrideCandidate>>
        Layouts;
    for (const Access &A : Model.Accesses)
      if (std::optional<StrideCandidate> C = measure(A))
        Layouts[{A.Target, C->stride()}].push_back(std::move(*C));

    std::vector<StridedAccess> Result;
    for (std::vector<StrideCandidate> &Group :
         llvm::make_second_range(Layouts)) {
      sortIntoShapes(Group, Model, Sample);
      for (StrideCandidate &C : Group) {
        C.StridedBuffers = StridedBuffers.size();
        C.CoalescedBuffers = CoalescedBuffers.size();
      }
      llvm::copy_if(Group, std::back_inserter(Result),
                    [&](const StrideCandidate &C) {
                      return !isRemainder(C) && !isTail(C, Model) &&
                             !isNeedless(*C.MemOp, Model);
                    });
    }
    return Result;
  }

private:
  std::optional<StrideCandidate> measure(const Access &A) {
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

    StrideCandidate C;
    C.MemOp = &A;
    C.Cost = M->Cost;
    C.Config = Sample.Config;
    C.In = M->In;
    C.Math = &Math;
    C.Request = {At, Active, Width};
    C.Offset = Warp::offsetOf(C.In->evaluate(A.Address).Values[0]);
    if (findChunkOfRows(C))
      return C;
    if (C.stride() <= Width && !measureRows(C))
      return std::nullopt;
    C.StrideAssumed = strideIsAssumed(C);
    const Value *Atom = C.laneAtom();
    C.RowFromData = Atom && Atom->is(Op::Load) &&
                    layoutsOf(Model).RowBounds.contains(Atom->address());
    // A bounded run-time stride, such as min(n, 4), may well be 1.
    if (C.StrideAssumed && C.stride() < Warp::Large / 2)
      return std::nullopt;
    findWalk(C);
    C.PickedByData = isPickedByData(C, Model);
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

  /// Each thread walks its share of a flat index, whose remainder is the
  /// column.
  bool findChunkOfRows(StrideCandidate &C) {
    const Loop *L = C.MemOp->At.InLoop;
    for (const Value *Unit : C.unitAtoms())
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

  /// In a thin block, the stride lies between the rows of a warp.
  bool measureRows(StrideCandidate &C) const {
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

  bool anyStrideFactor(const StrideCandidate &C,
                       llvm::function_ref<bool(const Value *)> Holds) {
    const Polynomial Stride = C.laneCoefficient();
    return llvm::any_of(Stride.terms(), [&](const auto &Term) {
      return llvm::any_of(Term.first,
                          [&](unsigned Id) { return Holds(Math.atom(Id)); });
    });
  }

  /// Such a stride belongs to a search or a transform, and not to a layout.
  bool changesInLoop(const StrideCandidate &C) {
    return anyStrideFactor(C, [](const Value *Factor) {
      bool Changes = false;
      walk(Factor, [&](const Value *V) {
        Changes |= V->is(Op::Phi) && !V->step();
        return !Changes && !V->is(Op::Load);
      });
      return Changes;
    });
  }

  /// Whether rows count from a lower bound, as in `(j - lo) * stride`. Columns
  /// then do too.
  bool hasOrigin(const StrideCandidate &C, const Polynomial &Stride) {
    const Polynomial::Product &Factors = Stride.terms().begin()->first;
    return !Factors.empty() &&
           llvm::any_of(C.address().terms(), [&](const auto &Term) {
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

  /// Whether a run-time stride looks like the step of a convolution or a view,
  /// which is often 1, and not like the length of a row.
  bool mayBeStep(const StrideCandidate &C) {
    const Value *Atom = C.laneAtom();
    const Polynomial Stride = C.laneCoefficient();
    // The stride lies inside a clamp or a choice.
    if (!Atom || Stride.constant())
      return !Atom || !Atom->is(Op::Phi);
    bool Transposes = false;
    for (const auto &[Atoms, Factor] : C.address().terms()) {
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
  bool isRemainder(const StrideCandidate &C) const {
    return Coalesced.count(placeOf(*C.MemOp));
  }

  using Place =
      std::tuple<const Object *, const clang::Stmt *, clang::SourceLocation>;
  static Place placeOf(const Access &A) {
    return {A.Target, A.At.Node, outermostLocation(A.At)};
  }

  bool strideIsAssumed(const StrideCandidate &C) {
    const Polynomial Stride = C.laneCoefficient();
    for (const auto &[Atoms, Factor] : Stride.terms())
      for (const unsigned Id : Atoms)
        if (C.In->evaluate(Math.atom(Id)).Assumed)
          return true;
    return C.stride() >= Warp::Large &&
           C.In->evaluate(C.MemOp->Address).Assumed &&
           std::abs(Stride.constant().value_or(C.stride())) != C.stride();
  }

  void findWalk(StrideCandidate &C) {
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

  const KernelModel &Model;
  WarpSample &Sample;
  AddressAlgebra Math;
  std::set<Place> Coalesced;
  llvm::DenseSet<const Object *> StridedBuffers, CoalescedBuffers;
};

std::vector<StridedAccess> findStridedAccesses(const KernelModel &Model) {
  std::map<const Access *, StridedAccess> Found;
  for (WarpSample &Sample : samplesOf(Model))
    for (StridedAccess &S : StrideFinder(Model, Sample).run())
      Found.try_emplace(S.MemOp, std::move(S));

  // A name is weak evidence, so it must not end a finding in silence.
  for (const Configuration &Named : configurations(Model)) {
    Configuration Nameless = Named;
    Nameless.UnitStrides =
        unitStrides(layoutsOf(Model).NamelessViews, *Named.From);
    if (Nameless.UnitStrides == Named.UnitStrides)
      continue;
    WarpSample Sample(Nameless);
    for (StridedAccess &S : StrideFinder(Model, Sample).run()) {
      S.Doubt = "the name of its stride suggests another layout";
      if (const auto [It, New] = Found.try_emplace(S.MemOp, S);
          It->second.Is == StridedAccess::Shape::View)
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
