// Counts a kernel's work from its model.
//
// The model has the source's operations, and the GPU runs the optimiser's. So
// each access and operation is hoisted out of the loops that do not change it,
// and made once if it is repeated. In
//
//   for (int i = 0; i < n; ++i) out[t * n + i] = a[t] * 2;
//
// the load would leave the loop but for the store, which may alias it. Both are
// counted in each trip, and the store stalls the next trip's load.

#include "ast/Precision.h"
#include "cost/Spills.h"
#include "cost/Streams.h"
#include "cost/Workload.h"
#include "nvcc/ParameterCopies.h"
#include "nvcc/Weights.h"
#include "target/Fitted.h"
#include "target/TimeModel.h"
#include "warp/NeedlessAccesses.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

bool dividesAtRunTime(const Work &W, const KernelModel &Model) {
  return W.Does == Arithmetic::IntegerDivision &&
         (W.Result->is(Op::Div) || W.Result->is(Op::Rem)) &&
         Model.variation(W.Result->rhs()) != Variation::Constant;
}

std::vector<const Work *> divisionsOf(const KernelModel &Model) {
  llvm::MapVector<std::pair<const Value *, const Value *>, const Work *> Pairs;
  for (const Work &W : Model.Works)
    if (dividesAtRunTime(W, Model) && Model.isLive(W.Result))
      Pairs.insert({{W.Result->lhs(), W.Result->rhs()}, &W});
  const auto All = llvm::make_second_range(Pairs);
  return {All.begin(), All.end()};
}

namespace {

/// Goes through a kernel as the optimiser leaves it: with invariant code moved
/// out of loops, and repeated code made once.
class Counter {
public:
  Counter(const KernelModel &Model, const Configuration &Config)
      : Model(Model), Frequency(Model, Config), Kernel(weightsOf(Model)),
        Streams(Model, Config, Frequency, Counts) {
    Counts.Blocks = Frequency.blocks();
    Counts.Threads = static_cast<double>(Config.threads());
    Counts.GridAssumed =
        llvm::any_of(Frequency.grid(), [](const auto &N) { return N.Assumed; });
  }

  Workload run() {
    addNests();
    placeObjects();
    addAccesses();
    addOperations();
    addEffects();
    addSpills(Counts, Model);
    return std::move(Counts);
  }

private:
  /// What a loop's own accesses keep the optimiser from doing.
  struct Hazards {
    /// The first load and store for each buffer.
    llvm::SmallDenseMap<const Object *, const Access *, 4> Loads, Stores;
    /// The arrays with a run-time index, and the buffers whose address moves.
    llvm::SmallDenseSet<const Object *, 4> Moving;
    bool Fenced = false;
  };

  struct Trace {
    /// The loads that must finish, one after another, before it is ready.
    unsigned Round = 0;
    /// The innermost nest that loads some input of it again.
    unsigned Reloaded = 0;
  };

  static bool endsOnData(const Loop &L) {
    bool Loads = false;
    walk(L.Continues, [&](const Value *V) {
      Loads |= V->is(Op::Load) && V->Id > L.Counter->Id;
      return !Loads && V->Id > L.Counter->Id;
    });
    return Loads;
  }

  void addNests() {
    Counts.Nests.emplace_back();
    for (const Loop *L : Model.Loops) {
      const auto [Trips, Assumed] = Frequency.trips(*L);
      Nest N{L,
             Counts.nestOf(L->At.InLoop),
             Trips,
             Assumed,
             endsOnData(*L),
             MaxOverlap,
             {}};
      if (!L->unrolled()) {
        N.Overlap = static_cast<double>(Kernel.bodies(*L).main());
        N.Work.Issued = LoopIssue / N.Overlap * Frequency.share(L->At);
      }
      Counts.Nests.push_back(N);
    }
    InNest.resize(Counts.Nests.size());
    auto Around = [&](const Point &At, auto Visit) {
      for (const Loop *L = At.InLoop; L; L = L->At.InLoop)
        Visit(InNest[Counts.nestOf(L)], *L);
    };
    for (const Access &A : Model.Accesses)
      if (A.Target && Model.isLive(A))
        Around(A.At, [&](Hazards &H, const Loop &L) {
          (A.isLoad() ? H.Loads : H.Stores).try_emplace(A.Target, &A);
          if (A.isIn(Space::Local) ? isDynamic(A) : Kernel.varies(A.Address, L))
            H.Moving.insert(A.Target);
        });
    for (const Effect &E : Model.Effects)
      if (E.Kind == EffectKind::Barrier)
        Around(E.At, [](Hazards &H, const Loop &) { H.Fenced = true; });
  }

  bool isDynamic(const Access &A) const {
    return Model.variation(A.Address) != Variation::Constant;
  }

  void placeObjects() {
    for (const LocalArray &A : localArraysOf(Model))
      if (!A.InDoubt && A.Why < LocalArray::Cause::PointedAt)
        Counts.LocalArrays.push_back(A.Storage);
    for (const ParameterCopy &Copy : parameterCopiesOf(Model)) {
      Counts.LocalArrays.push_back(Copy.Storage);
      Stream &Fill = Counts.Streams.emplace_back();
      Fill.Target = Copy.Storage;
      Fill.To = Space::Local;
      Fill.Kind = AccessKind::Store;
      Fill.Width = BankBytes;
      Fill.Count = Copy.Storage->Whole.Bytes / Fill.Width;
    }
    InMemory.insert_range(Counts.LocalArrays);

    llvm::DenseSet<const clang::VarDecl *> Seen;
    int64_t Held = 0;
    for (const Object &O : Model.Objects)
      if (O.In == Space::Shared && Seen.insert(O.Variable).second)
        Counts.SharedBytes += static_cast<double>(O.Whole.Bytes);
      else if (O.In == Space::Local && O.HasArray && O.Variable &&
               !clang::isa<clang::ParmVarDecl>(O.Variable) &&
               !InMemory.contains(&O))
        Held = std::max(Held, O.Whole.Bytes / RegisterBytes);
    // A long kernel holds more values at once.
    Counts.Registers = std::min<double>(BaseRegisters + Held +
                                            std::sqrt(Model.Works.size()) *
                                                RegistersPerRootOfWork,
                                        Model.MaxRegisters);
    if (Model.Machine)
      Counts.Registers = static_cast<double>(Model.Machine->Registers);
  }

  bool mayMeet(const Access &A, const Access &B, const Loop &L) const {
    return A.Target->In == B.Target->In &&
           (A.isIn(Space::Global) ? mayAlias(A, B, L.At.Order)
                                  : A.Target == B.Target);
  }

  /// Whether \p A must be made in every trip of \p L.
  bool isPinned(const Access &A, const Loop &L) const {
    const Hazards &H = InNest[Counts.nestOf(&L)];
    if (!A.Target || A.Volatile || Kernel.varies(A.Address, L))
      return true;
    if (A.isIn(Space::Local))
      return H.Moving.contains(A.Target) &&
             (H.Stores.contains(A.Target) || !A.isLoad());
    auto Meets = [&](const auto &Others) {
      return llvm::any_of(Others, [&](const auto &Other) {
        return (Other.first != A.Target || H.Moving.contains(A.Target)) &&
               mayMeet(A, *Other.second, L);
      });
    };
    const bool Written = H.Stores.contains(A.Target);
    return (H.Fenced && (Written || !A.Target->Unaliased) &&
            !A.isIn(Space::Constant)) ||
           Meets(H.Stores) || (!A.isLoad() && Meets(H.Loads));
  }

  /// The nest in which something at \p At is done, and how often in each trip.
  std::pair<unsigned, double>
  placeAfterHoisting(const Point &At,
                     llvm::function_ref<bool(const Loop &)> Varies) {
    unsigned Home = 0;
    double Count = Frequency.share(At);
    bool Unrolled = true;
    for (const Loop *L = At.InLoop; L; L = L->At.InLoop) {
      Unrolled &= L->unrolled() || !Home;
      if (!Home && Varies(*L)) {
        Home = Counts.nestOf(L);
        Unrolled = L->unrolled();
      } else if (Home && Unrolled && !Varies(*L)) {
        Count /= Frequency.trips(*L).Value;
      }
    }
    return {Home, Count};
  }

  /// Values come in the order of their making, so a load's is traced in turn.
  Trace &trace(const Value *Last) {
    while (Traces.size() <= Last->Id) {
      const Value *V = Model.Graph.values()[Traces.size()];
      Trace T;
      for (const Value *Operand : V->operands())
        if (Operand && Operand->Id < V->Id && !V->is(Op::Element)) {
          T.Round = std::max(T.Round, Traces[Operand->Id].Round);
          T.Reloaded = std::max(T.Reloaded, Traces[Operand->Id].Reloaded);
        }
      Traces.push_back(T);
    }
    return Traces[Last->Id];
  }

  unsigned roundOf(const Value *V) { return V ? trace(V).Round : 0; }

  bool isMade(const Access &A) const {
    if (!Model.isLive(A) || A.Width <= 0)
      return false;
    // A constant at a fixed address is an operand of its instruction.
    if (A.isIn(Space::Constant))
      return isDynamic(A);
    return !A.isIn(Space::Local) ||
           (InMemory.contains(A.Target) &&
            (!A.isLoad() || A.Target->Lost || isDynamic(A)));
  }

  /// Whether the address, or the end of the loop, waits for the last trip's
  /// loads.
  bool chains(const Access &A, const Loop &L) const {
    bool Found = false;
    for (const Value *Root : {A.Address, L.Continues})
      walk(Root, [&](const Value *V) {
        Found |= V == A.Data || (V->is(Op::Phi) && V->InLoop == &L &&
                                 !V->step() && !V->next()->isBinary());
        return !Found && V->Id > L.Counter->Id && !V->is(Op::Phi);
      });
    return Found;
  }

  void addAccesses() {
    const Effect *Fence = Model.Effects.data();
    const Effect *const End = Fence + Model.Effects.size();
    // The rounds that any load, and one that may alias, must wait for.
    unsigned Floor = 0, Stored = 0, Latest = 0;
    // The addresses whose contents are in a register, by the guard and loop.
    llvm::DenseMap<const Value *, const Point *> Held;
    const Loop *Rolled = nullptr;
    for (const Access &A : Model.Accesses) {
      if (!isMade(A))
        continue;
      const Loop *Around = A.At.InLoop;
      while (Around && Around->unrolled())
        Around = Around->At.InLoop;
      bool Fenced = std::exchange(Rolled, Around) != Around;
      for (; Fence != End && Fence->At.Order < A.At.Order; ++Fence)
        Fenced |= Fence->Kind == EffectKind::Barrier;
      const bool Restricted =
          A.Target && (A.Target->Unaliased || !A.isIn(Space::Global) ||
                       A.RestrictedSince != UINT_MAX);
      if (Fenced)
        Floor = Latest;
      if (Fenced || (!A.isLoad() && (!Restricted || A.isIn(Space::Local))))
        Held.shrink_and_clear();
      const Point *Before = std::exchange(Held[A.Address], &A.At);
      if (A.isLoad() && !A.Volatile && Before &&
          Before->InLoop == A.At.InLoop) {
        trace(A.Data).Round = Latest;
        continue;
      }
      if (isOverwrittenStore(A, Model))
        continue;

      const auto [In, Count] = placeAfterHoisting(
          A.At, [&](const Loop &L) { return isPinned(A, L); });
      if (Count == 0)
        continue;
      Stream &R = Streams.add(A, In, Count);
      Nest &Home = Counts.Nests[In];
      const unsigned After = std::max(roundOf(A.Address), roundOf(A.At.Guard));
      if (!A.isLoad()) {
        const unsigned Ready = std::max(After, roundOf(A.Data));
        if (!Restricted)
          Stored = std::max(Stored, Ready);
        R.Stalls |= !Restricted && In && A.Target && Ready > Floor &&
                    llvm::any_of(InNest[In].Loads, [&](const auto &Other) {
                      return mayMeet(A, *Other.second, *Home.Source);
                    });
        continue;
      }
      const unsigned Round =
          std::max({After, Floor, Restricted ? 0 : Stored}) + 1;
      Latest = std::max(Latest, Round);
      if (R.Rounds.empty() || R.Rounds.back() != Round)
        R.Rounds.push_back(Round);
      // What the loop stores there may differ, though the address does not.
      const unsigned Own = Counts.nestOf(A.At.InLoop);
      trace(A.Data) = {Round, InNest[Own].Stores.contains(A.Target) ? Own : In};
      if (In && Home.Overlap > 1 && chains(A, *Home.Source))
        Home.Overlap = 1;
    }
    Streams.finish();
  }

  Mix integerMix(const Work &W) const {
    const Value *V = W.Result;
    const double One =
        Kernel.isData(V) ? fitted().IntegerIssue : fitted().IndexIssue;
    if (W.Does != Arithmetic::IntegerDivision || !V->isBinary())
      return {One};
    return {llvm::isPowerOf2_64(V->rhs()->Imm) ? One : ConstantDivisionIssue};
  }

  void addInteger(const Work &W, Nest &Home, double Count) const {
    const Mix Takes = integerMix(W);
    Home.Work.add(Takes, Count);
    Home.Indexing += Kernel.isData(W.Result) ? 0 : Takes.Issued * Count;
  }

  void addDivision(const Work &W, unsigned In, double Count) {
    const Value *V = W.Result;
    Mix Takes = mixOf(W.Does, W.Wide);
    // `/` and `%` share their work, and a reciprocal is computed before its
    // loop.
    if (!Divided.insert({V->lhs(), V->rhs()}).second)
      Takes = {RemainderIssue};
    else if (In && !W.Wide &&
             !Kernel.varies(V->rhs(), *Counts.Nests[In].Source))
      Takes = {ReciprocalDivisionIssue};
    // In 64 bits it is mostly multiplications, whose unit has half the rate.
    Takes.Issued *= W.Wide ? fitted().IntegerIssue : 1;
    Counts.Divisions.push_back({In, Count, Takes, V});
  }

  /// The products that join a sum in one instruction.
  llvm::DenseSet<const Value *> fusedProducts() const {
    llvm::DenseSet<const Value *> Fused;
    for (const Work &W : Model.Works)
      if (const Value *V = W.Result;
          W.Kind == WorkKind::Real && V->is(Op::Pure) &&
          (V->Imm == clang::BO_Add || V->Imm == clang::BO_Sub))
        for (const Value *Operand : V->operands())
          if (Operand && Operand->is(Op::Pure) &&
              Operand->Imm == clang::BO_Mul && Fused.insert(Operand).second)
            break;
    return Fused;
  }

  static const clang::Stmt *writtenAs(const Point &At) {
    const clang::Stmt *Node = At.Node;
    for (const InlinedCall *In = At.In; In->InLibrary && In->Caller;
         In = In->Caller)
      Node = In->Call;
    return Node;
  }

  void addOperations() {
    llvm::DenseSet<const clang::Stmt *> InFloat;
    for (const Narrowing &N : Model.Narrowings)
      if (const auto &Root = *clang::cast<clang::Expr>(N.At.Node);
          staysFloat(Root, Model.Kernel->getASTContext()))
        forEachDoubleNode(Root, [&](const auto &S) { InFloat.insert(&S); });
    const llvm::DenseSet<const Value *> Fused = fusedProducts();

    llvm::DenseSet<std::pair<const Value *, const Loop *>> Made, Converted;
    for (const Work &W :
         llvm::concat<const Work>(Model.Works, Model.Conversions)) {
      const Value *V = W.Result;
      const bool Converts = W.Does == Arithmetic::Conversion;
      if (!Model.isLive(V) || Model.variation(V) == Variation::Constant ||
          (W.Kind == WorkKind::Load && !V->is(Op::Opaque)) ||
          (!Converts && Fused.contains(V)) ||
          (Converts && W.Wide && InFloat.contains(W.At.Node)) ||
          !(Converts ? Converted : Made).insert({V, W.At.InLoop}).second)
        continue;
      const unsigned Reloaded = trace(V).Reloaded;
      const auto [In, Count] = placeAfterHoisting(W.At, [&](const Loop &L) {
        return Kernel.varies(V, L) || Counts.nestOf(&L) == Reloaded;
      });
      Nest &Home = Counts.Nests[In];
      const Arithmetic Does =
          W.Does == Arithmetic::Pow && In && V->is(Op::Pure) &&
                  V->operands()[0] &&
                  !Kernel.varies(V->operands()[0], *Home.Source)
              ? Arithmetic::PowOfKnownBase
              : W.Does;
      if (W.Kind == WorkKind::Load) // From a texture.
        Home.Shuffles += Count * WarpSize / TextureLanes;
      else if (dividesAtRunTime(W, Model))
        addDivision(W, In, Count);
      else if (W.Kind != WorkKind::Real)
        addInteger(W, Home, Count);
      else if (W.Wide && !InFloat.contains(W.At.Node))
        Counts.Wide.push_back({In, Count, Does, writtenAs(W.At)});
      else
        Home.Work.add(mixOf(Does, false), Count);
      if (W.Kind == WorkKind::Real && branches(W.Does, W.Wide))
        for (unsigned N = In; N; N = Counts.Nests[N].Parent)
          Counts.Nests[N].Overlap = 1;
    }
  }

  void addEffects() {
    for (const Effect &E : Model.Effects) {
      Nest &Home = Counts.Nests[Counts.nestOf(E.At.InLoop)];
      const double Share = Frequency.share(E.At);
      Home.Work.Issued += Share;
      (E.Kind == EffectKind::Barrier ? Home.Barriers : Home.Shuffles) += Share;
    }
    for (const auto &[N, H] : llvm::zip(Counts.Nests, InNest))
      if (H.Fenced)
        N.Overlap = 1;
  }

  const KernelModel &Model;
  Workload Counts;
  Frequencies Frequency;
  const Weights &Kernel;
  StreamList Streams;
  std::vector<Hazards> InNest;
  std::vector<Trace> Traces;
  llvm::DenseSet<const Object *> InMemory;
  llvm::DenseSet<std::pair<const Value *, const Value *>> Divided;
};

/// By launch, block, first axis and size.
using Workloads =
    std::map<std::tuple<const Launch *, std::array<int64_t, 3>, unsigned, bool>,
             Workload>;
Workloads noWorkloads(const KernelModel &) { return {}; }

} // namespace

const Workload &workloadOf(const KernelModel &Model,
                           const Configuration &Config) {
  const auto [It, New] = Model.analysis<noWorkloads>().try_emplace(
      {Config.From, Config.Block, Config.Axes[0], Config.Small});
  if (New)
    It->second = Counter(Model, Config).run();
  return It->second;
}

} // namespace warplint
