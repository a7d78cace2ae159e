#include "prove/Independence.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "prove/Constraints.h"
#include "prove/Recurrences.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {
namespace {

/// The pairs of accesses to one buffer that are compared.
constexpr size_t MaxPairs = 256;

class IndependenceProver {
public:
  IndependenceProver(const Loop &L, const KernelModel &Model,
                     SharedAmong Takers)
      : L(L), Model(Model), Takers(Takers), Math(Model) {}

  Proof runForEdit() {
    run(atomicSumsOf(Model));
    for (const Access *Store : InMemory)
      require(false, Store->At, "this sum is kept in memory");
    return Holds;
  }

  Proof run(llvm::ArrayRef<const Access *> Sums = {}) {
    auto IsSum = [&](const Access &A) { return llvm::is_contained(Sums, &A); };
    auto IsOnlyAddedTo = [&](const Object *Buffer) {
      return llvm::all_of(within(Model.Accesses, L), [&](const Access &A) {
        return IsSum(A) || (A.Target && A.Target != Buffer);
      });
    };
    for (const Access &A : within(Model.Accesses, L))
      if (IsSum(A) && IsOnlyAddedTo(A.Target))
        Holds.assume("different buffers do not overlap");
      else if (!A.isIn(Space::Local) && Model.isLive(A) &&
               require(!A.Volatile && (A.Target || A.isLoad()), A.At,
                       "an access is volatile, or to memory that is not known"))
        (A.isLoad() ? Buffers[A.Target].Loads : Buffers[A.Target].Writes)
            .push_back(&A);
    if (Buffers.size() > 1 && llvm::any_of(Buffers, [](const auto &B) {
          return !B.second.Writes.empty();
        }))
      Holds.assume("different buffers do not overlap");

    for (const ExternalCall &Call : within(Model.ExternalCalls, L))
      require(Call.Followed, Call.At, "it calls a function that was not seen");
    for (const Unknown &U : within(Model.Unknowns, L))
      require(!U.Callee || (!Sums.empty() && isAtomic(U.At, Model)), U.At,
              "it calls a function that was not followed");
    // Such a variable has no Phi.
    for (const Assignment &A : within(Model.Assignments, L))
      require(!A.Target->Lost || A.Target->Declared > L.At.Order, A.At,
              "it changes a variable whose address has escaped");

    walk(L.Continues, [&](const Value *V) {
      if (V->is(Op::Load) || V->is(Op::Element) || V->is(Op::Opaque))
        require(isInvariant(V), L.At, "data ends the loop");
      return V->Id > L.Counter->Id;
    });
    for (const Buffer &B : llvm::make_second_range(Buffers))
      if (!B.Writes.empty() && !Holds.refusal())
        checkBuffer(B);
    if (!Holds.refusal())
      checkRecurrences();
    return Holds;
  }

private:
  struct Buffer {
    llvm::SmallVector<const Access *, 2> Loads, Writes;
  };

  bool require(bool Condition, const Point &At, llvm::StringRef Otherwise) {
    return Condition ? !Holds.refusal()
                     : Holds.require(false, innermostLocation(At), Otherwise);
  }

  /// Whether \p Root is one value in all trips, and throughout each.
  bool isInvariant(const Value *Root) {
    const auto [It, New] = Invariant.try_emplace(Root, true);
    if (New)
      walk(Root, [&, &Same = It->second](const Value *V) {
        if (V->Id < L.Counter->Id)
          return false;
        const Region *In = V->is(Op::Load) ? V->address()->Base : nullptr;
        const auto *const Read = In ? Buffers.find(In->Owner) : Buffers.end();
        return Same &= !V->InLoop && !V->is(Op::Opaque) &&
                       (!V->is(Op::Load) || In) &&
                       (Read == Buffers.end() || Read->second.Writes.empty());
      });
    return It->second;
  }

  /// Whether a byte of \p A in one trip may be one of \p B in a later trip.
  bool mayMeetLater(const Access &A, const Access &B) {
    auto Shared = [this](const Value *V) { return isInvariant(V); };
    Constraints Known(Math, Shared);
    auto Gap = [&](const Value *First, const Value *Second) {
      return Constraints::difference(Known.linear(Math.expand(Second), 2),
                                     Known.linear(Math.expand(First), 1));
    };
    const Constraints::Linear Bytes = Gap(A.Address, B.Address);
    Known.requireNonNegative(
        Constraints::difference(Gap(L.Counter, L.Counter), {}, -1));
    Known.requireNonNegative(Constraints::difference(Bytes, {}, B.Bytes - 1));
    Known.requireNonNegative(Constraints::difference({}, Bytes, A.Bytes - 1));
    Known.requireGuard(A.At.Guard, 1);
    Known.requireGuard(B.At.Guard, 2);
    return Known.mayHold();
  }

  /// Whether each trip moves \p Address by one run-time stride, and in no other
  /// way.
  bool stepsByStride(const Value *Address) {
    const Polynomial &Whole = Math.expand(Address);
    const Polynomial Rest = Whole.without(*L.Counter),
                     Stride = Whole.coefficientOf(*L.Counter);
    auto OnlyAtoms = [&](const Polynomial &P, bool InnerCounters) {
      return llvm::all_of(P.terms(), [&](const auto &Term) {
        return llvm::all_of(Term.first, [&](unsigned Id) {
          return isInvariant(Math.atom(Id)) ||
                 (InnerCounters && Math.atom(Id)->is(Op::Counter));
        });
      });
    };
    return !Stride.constant() && OnlyAtoms(Stride, false) &&
           OnlyAtoms(Rest, true);
  }

  /// Whether only this loop uses the array, and stores before it loads.
  bool isScratchOfBlock(const Buffer &B) const {
    const Access &First = *B.Writes.front();
    return Takers == SharedAmong::Blocks && First.isIn(Space::Shared) &&
           First.Kind == AccessKind::Store &&
           (B.Loads.empty() || First.At.Order < B.Loads.front()->At.Order) &&
           llvm::all_of(Model.Accesses, [&](const Access &A) {
             return A.Target != First.Target || L.contains(A.At);
           });
  }

  /// As in `x[0] += x[i]` or `out[t] += x[i]`, the load of a variable that
  /// lives in memory, and that no other load meets.
  const Access *carriedLoad(const Buffer &B) {
    const Access &Store = *B.Writes.front();
    if (B.Writes.size() > 1 || Store.Kind != AccessKind::Store ||
        variesIn(Store.Address, L) || B.Loads.size() > MaxPairs)
      return nullptr;
    const Access *Found = nullptr;
    for (const Access *Load : B.Loads)
      if (!Found && Load->Address == Store.Address &&
          Load->At.Order < Store.At.Order)
        Found = Load;
      else if (mayMeetLater(Store, *Load) || mayMeetLater(*Load, Store))
        return nullptr;
    return Found;
  }

  void checkBuffer(const Buffer &B) {
    const Access &First = *B.Writes.front();
    if (isScratchOfBlock(B))
      return Holds.assume(
          "each trip fills all that it reads of a shared array");
    if (const Access *Load = carriedLoad(B)) {
      Carried[Load->Data] = First.Data;
      InMemory.insert(&First);
      return;
    }
    if (!require(B.Writes.size() * (B.Writes.size() + B.Loads.size()) <=
                     MaxPairs,
                 First.At, "it has too many accesses to one buffer"))
      return;
    for (const Access *W : B.Writes)
      for (const Access *Other :
           llvm::concat<const Access *const>(B.Loads, B.Writes))
        if (!Holds.refusal())
          checkPair(*W, *Other, /*IsRead=*/!B.Loads.empty());
  }

  void checkPair(const Access &Write, const Access &Other, bool IsRead) {
    if (!IsRead && Write.Kind == Other.Kind &&
        (Write.Kind == AccessKind::Atomic ||
         (Write.Data == Other.Data && isInvariant(Write.Data))))
      return;
    if (!IsRead && (isScattered(Write.Address) || isScattered(Other.Address)))
      Holds.assume("no two trips store to one place that their data picks");
    else if ((!IsRead || Write.Address == Other.Address) &&
             stepsByStride(Write.Address) && stepsByStride(Other.Address))
      Holds.assume("rows that lie a run-time stride apart do not overlap");
    else
      require(!mayMeetLater(Write, Other) && !mayMeetLater(Other, Write),
              Other.At, "one trip may use or overwrite what another stores");
  }

  /// Whether each trip takes \p Address from data of its own.
  bool isScattered(const Value *Address) const {
    bool Found = false;
    walk(Address, [&](const Value *V) {
      Found |= V->is(Op::Load) && variesIn(V, L);
      return !Found && V->Id > L.Counter->Id;
    });
    return Found;
  }

  void checkRecurrences() {
    for (const Value *Phi :
         Model.Graph.values().drop_front(L.Counter->Id + 1)) {
      if (!Phi->is(Op::Phi))
        break;
      if (Model.isLive(Phi) && !Phi->step() && Phi->next() != Phi)
        Carried[Phi] = Phi->next();
    }
    // None of these may see a reduction before it is complete.
    std::vector<const Value *> Uses = {L.Continues};
    for (const Access &A : within(Model.Accesses, L)) {
      if (!Model.isLive(A))
        continue;
      Uses.push_back(A.Address);
      if (!A.isLoad())
        llvm::append_values(Uses, A.At.Guard,
                            InMemory.contains(&A) ? nullptr : A.Data);
    }
    for (const Effect &E : within(Model.Effects, L))
      llvm::append_values(Uses, E.Input, E.At.Guard);

    const Recurrences Found(L, Model, Carried, Uses);
    require(llvm::none_of(
                Uses, [&](const Value *V) { return Found.dependsOnTrips(V); }),
            L.At, "a trip uses what earlier ones have computed");
    for (const Value *Start : llvm::make_first_range(Carried))
      require(Found.reductionOf(Start).has_value(), L.At,
              "each trip needs the result of the one before");
    if (!Carried.empty())
      Holds.assume(ReordersReduction);
  }

  const Loop &L;
  const KernelModel &Model;
  const SharedAmong Takers;
  Algebra Math;
  Proof Holds;
  llvm::MapVector<const Object *, Buffer> Buffers;
  Recurrences::Carried Carried;
  llvm::SmallSetVector<const Access *, 2> InMemory;
  llvm::DenseMap<const Value *, bool> Invariant;
};

} // namespace

Proof proveIndependent(const Loop &L, const KernelModel &Model,
                       SharedAmong Takers) {
  return IndependenceProver(L, Model, Takers).run();
}

Proof proveIndependentAsWritten(const Loop &L, const KernelModel &Model) {
  return IndependenceProver(L, Model, SharedAmong::Threads).runForEdit();
}

bool stridesByGrid(const Loop &L) {
  bool Found = false;
  walk(L.Continues, [&](const Value *V) {
    if (!V->is(Op::Phi) || V->InLoop != &L)
      return V->Id > L.Counter->Id;
    if (V->step())
      walk(V->step(), [&](const Value *Part) {
        return !(Found |= Part->is(Op::GridDim));
      });
    return false;
  });
  return Found;
}

} // namespace warplint
