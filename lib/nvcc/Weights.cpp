#include "nvcc/Weights.h"
#include "model/Limits.h"
#include "nvcc/Unrolling.h"
#include "target/Fitted.h"
#include "target/Nvcc.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

/// The unit of the fitted times.
constexpr double ArithmeticTime = 1;

struct Weights::Instruction {
  const Point *At;
  /// Null if it cannot move.
  const Value *Result;
  double Time;
  /// What it adds to the body of its loop.
  double Size;
  bool Branches = false;
};

static const Loop *rolledLoopAround(const Point &At) {
  const Loop *L = At.InLoop;
  while (L && L->unrolled())
    L = L->At.InLoop;
  return L;
}

Weights::Weights(const KernelModel &Model) : Model(Model) {
  static_assert(limits::LoopDepth <= 64);
  for (const Loop *L : Model.Loops)
    Bits[L] = L->At.InLoop ? Bits.lookup(L->At.InLoop) << 1 : 1;
  traceValues();
  const std::vector<Instruction> All = instructions();
  unrollPartly(All);
  for (const Instruction &I : All)
    Time += I.Time * of(*I.At, I.Result);
  for (const Loop *L : Model.Loops)
    if (!L->unrolled())
      Time += fitted().LoopTime * of(L->At) * PtxasLoopTrips *
              (1 + bodies(*L).Remainder);
}

void Weights::traceValues() {
  IsData.resize(Model.Graph.values().size());
  for (const Value *V : Model.Graph.values()) {
    uint64_t Loops = V->is(Op::Opaque) ? UINT64_MAX : 0;
    bool Data = llvm::is_contained(
                    {Op::Load, Op::Element, Op::Opaque, Op::Pure}, V->Kind) ||
                (V->is(Op::Phi) && !V->step());
    for (const Value *Operand : V->operands())
      if (Operand && Operand->Id < V->Id) {
        Loops |= ChangedBy[Operand->Id];
        Data |= IsData[Operand->Id];
      }
    if (V->is(Op::Phi) || V->is(Op::Counter))
      Loops |= Bits.lookup(V->InLoop);
    if (V->is(Op::AfterLoop))
      Loops &= Bits.lookup(V->InLoop) - 1;
    ChangedBy.push_back(Loops);
    IsData[V->Id] = Data;
  }
}

bool Weights::varies(const Value *V, const Loop &L) const {
  return !V || (ChangedBy[V->Id] & Bits.lookup(&L));
}

bool Weights::isGuarded(const Point &At) const {
  const Value *G = At.Guard;
  if (!G || Model.variation(G->condition()) == Variation::Constant)
    return false;
  const Loop *L = rolledLoopAround(At);
  return !L || (G->Id > L->Counter->Id && G->condition() != L->Continues);
}

static bool isDivision(const Value &V) {
  return (V.is(Op::Div) || V.is(Op::Rem)) &&
         !(V.rhs()->is(Op::Constant) && llvm::isPowerOf2_64(V.rhs()->Imm));
}

std::vector<Weights::Instruction> Weights::instructions() const {
  std::vector<Instruction> All;
  llvm::BitVector Seen(Model.Live.size());
  auto IsNew = [&](const Value *V) {
    const bool New = !Seen[V->Id];
    Seen.set(V->Id);
    return New;
  };
  for (const Work &W : Model.Works) {
    const Value *V = W.Result;
    if (W.Kind == WorkKind::Load || !Model.isLive(V) ||
        Model.variation(V) == Variation::Constant || !IsNew(V))
      continue;
    const double Size = isData(V) ? W.Cost : 0;
    if (W.Cost > 1)
      All.push_back({&W.At, V, fitted().FunctionTime, Size, /*Branches=*/true});
    else if (isDivision(*V))
      All.push_back({&W.At, V, fitted().BranchTime, Size});
    else if (isData(V)) // The rest mostly folds into addresses.
      All.push_back({&W.At, V, ArithmeticTime, Size});
  }
  for (const Access &A : Model.Accesses) {
    if (!Model.isLive(A))
      continue;
    if (!A.isIn(Space::Local))
      All.push_back({&A.At, A.isLoad() ? A.Address : nullptr,
                     fitted().MemoryTime, fitted().AccessSize});
    else if (Model.variation(A.Address) != Variation::Constant)
      All.push_back(
          {&A.At, A.isLoad() ? A.Data : nullptr, 0, fitted().AccessSize});
    if (isGuarded(A.At) && IsNew(A.At.Guard))
      All.push_back(
          {&A.At, nullptr, fitted().BranchTime, 0, /*Branches=*/true});
  }
  return All;
}

void Weights::unrollPartly(llvm::ArrayRef<Instruction> All) {
  llvm::DenseMap<const Loop *, double> Sizes;
  llvm::DenseSet<const Loop *> Branching, Outer;
  for (const Instruction &I : All) {
    double Size = I.Size;
    const Loop *L = I.At->InLoop;
    for (; L && L->unrolled(); L = L->At.InLoop)
      if (varies(I.Result, *L))
        Size *= static_cast<double>(unrolledTrips(*L));
    if (L && varies(I.Result, *L))
      Sizes[L] += Size;
    if (I.Branches)
      Branching.insert(L);
  }

  for (const Loop *L : llvm::reverse(Model.Loops)) {
    if (L->unrolled())
      continue;
    Outer.insert(rolledLoopAround(L->At));
    Bodies &B = Copies[L];
    if (L->Pragma > 0) {
      B.Joined = *L->Pragma;
    } else if (!Outer.contains(L) && Sizes[L] <= 2 * fitted().SmallLoopBody &&
               !mayWrap(*L, Model.Kernel->getASTContext())) {
      B.Joined = Sizes[L] <= fitted().SmallLoopBody ? 4 : 2;
      B.Repeats = Branching.contains(L) ? 1 : PtxasBodyRepeats;
    }
    B.Remainder = B.Joined > 2 && !L->ExactTrips;
  }
}

double Weights::of(const Point &At, const Value *V) const {
  double Weight = 1;
  bool Pinned = false;
  for (const Loop *L = At.InLoop; L; L = L->At.InLoop) {
    if (L->unrolled()) {
      if (varies(V, *L))
        Weight *= static_cast<double>(unrolledTrips(*L));
    } else if (Pinned || varies(V, *L)) {
      Weight *= PtxasLoopTrips * static_cast<double>(bodies(*L).all());
      Pinned = true;
    }
  }
  return Weight;
}

static Weights weigh(const KernelModel &Model) { return Weights(Model); }

const Weights &weightsOf(const KernelModel &Model) {
  return Model.analysis<weigh>();
}

} // namespace warplint
