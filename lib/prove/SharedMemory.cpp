#include "prove/SharedMemory.h"
#include "model/Guards.h"

namespace warplint {

/// No GPU gives a block more.
constexpr int64_t MaxSharedBytes = 256 * 1024;
constexpr int64_t WorkPerWord = 8;

/// As in a CAS loop, or a test that spares most threads an atomicMax.
static bool feeds(const Access &Load, const Access &Atomic) {
  auto IsLoaded = [&](const Value *V) { return V == Load.Data; };
  return dependsOn(Atomic.Data, IsLoaded) ||
         (Atomic.At.Guard && dependsOn(Atomic.At.Guard, IsLoaded));
}

SharedMemory::SharedMemory(BlockEvaluator &Values, Witnesses &Found)
    : Values(Values), Found(Found), Clock(Values, Found.Divergences),
      Bounds(Values, Found.Overruns), Arrays(Values.sharedObjects().size()),
      Clobbered(Arrays.size()) {
  const KernelModel &Model = Values.Plan.Model;
  for (const Object *O : Values.sharedObjects())
    Extents.push_back(extentOf(*O, Values.Setup));
  llvm::DenseMap<const Value *, const Access *> NextAtomic;
  for (const Access &A : llvm::reverse(Model.Accesses)) {
    while (A.isIn(Space::Shared) && A.Bytes % WordBytes)
      WordBytes /= 2;
    if (A.Kind == AccessKind::Atomic)
      NextAtomic[A.Address] = &A;
    else if (const Access *Atomic = NextAtomic.lookup(A.Address);
             Atomic && A.isLoad() && feeds(A, *Atomic))
      Probes.insert(&A);
  }
}

void SharedMemory::skipped(const Schedule::Body &Rest) {
  if (Rest.HasBarrier || Rest.HasWarpSync)
    Clock.loseCount(Rest.HasBarrier);
  if (Rest.HasStore)
    llvm::fill(Clobbered, ++Step);
}

std::optional<SharedMemory::Place>
SharedMemory::locate(const Access &A, const BlockValue &Address,
                     size_t Thread) const {
  // An address in shared memory has 32 bits.
  const int64_t Number = A.Target
                             ? llvm::SignExtend64<32>(Address.Number[Thread])
                             : Address.Number[Thread];
  constexpr int64_t Spacing = BlockEvaluator::SharedSpacing;
  if (Number < Spacing / 2 || Number > INT32_MAX)
    return std::nullopt;
  const int64_t Nearest = (Number + Spacing / 2) / Spacing;
  if (static_cast<size_t>(Nearest) > Arrays.size())
    return std::nullopt;
  return Place{static_cast<size_t>(Nearest - 1), Number - Nearest * Spacing,
               Address.Symbol[Thread]};
}

SharedMemory::Word &SharedMemory::wordAt(const Place &P) {
  if (P.Symbol)
    return Symbolic[symbolFor(P.Symbol + P.Offset, P.Array) >> 1];
  std::vector<Word> &Words = Arrays[P.Array];
  const size_t Index = P.Offset / WordBytes;
  if (Index >= Words.size()) {
    Values.Work += WorkPerWord * static_cast<int64_t>(Index - Words.size());
    Words.resize(Index + 1);
  }
  return Words[Index];
}

/// Whether \p Term is known, or else is made of nothing but loaded data.
static bool isKnownOrData(const Value *Term) {
  auto Has = [&](std::initializer_list<Op> Kinds) {
    return dependsOn(Term, [&](const Value *Part) {
      return llvm::is_contained(Kinds, Part->Kind);
    });
  };
  return Has({Op::Load})
             ? !Has({Op::ThreadIdx, Op::LaneId, Op::Phi, Op::Select})
             : !Has({Op::Argument, Op::BlockIdx, Op::GridDim, Op::Pure});
}

static bool isDataIndex(const Value *Address) {
  bool Holds = true;
  walk(Address, [&](const Value *V) {
    const bool IsLinear =
        V->is(Op::Add) || V->is(Op::Sub) || V->is(Op::Wrap) ||
        ((V->is(Op::Mul) || V->is(Op::Shl)) && V->rhs()->is(Op::Constant));
    Holds = Holds && (IsLinear || isKnownOrData(V));
    return Holds && IsLinear;
  });
  return Holds;
}

bool SharedMemory::isIndexedByData(const Access &A, const BlockValue &Address) {
  if (Address.From != Origin::Input || Address.Symbol.isUniform())
    return false;
  const auto [It, New] = ByData.try_emplace(&A);
  if (New)
    It->second = isDataIndex(A.Address);
  return It->second;
}

void SharedMemory::conflict(const Use &Before, const Use &Now, const Place &P) {
  // Two conditions on data may well exclude each other.
  if (!Before.Makes ||
      !Clock.isUnordered(Now.Thread, Before.Thread, Before.When) ||
      std::max(Before.Came, Now.Came) != Reach::Yes)
    return;
  const Race Seen{{{},
                   std::max(Before.Rests, Now.Rests),
                   Values.sharedObjects()[P.Array],
                   P.Symbol ? std::nullopt : std::optional(P.Offset)},
                  {Before.Makes, Before.Thread},
                  {Now.Makes, Now.Thread},
                  Before.ByData || Now.ByData};
  // Data may well stay within the warp that it belongs to.
  if (Seen.isWithinWarp() && Seen.IndexedByData)
    return;
  if (!Worst || (Worst->isWithinWarp() && !Seen.isWithinWarp()))
    Worst = Seen;
}

void SharedMemory::remember(std::array<Use, 2> &Kept, const Use &Now) const {
  Use &First = Kept[0], &Second = Kept[1];
  auto IsOld = [&](const Use &U) {
    return !U.Makes || U.When.Block != Now.When.Block || U.Came < Now.Came;
  };
  auto InWarpOfFirst = [&](const Use &U) {
    return U.Thread / WarpSize == First.Thread / WarpSize;
  };
  if (IsOld(First) || (First.Thread == Now.Thread && First.Came == Now.Came))
    First = Now;
  else if (IsOld(Second) || (InWarpOfFirst(Second) && !InWarpOfFirst(Now)))
    Second = Now;
}

void SharedMemory::store(Word &W, const Use &Now, const Place &P,
                         const Threads &By, const Held &Data) {
  const bool Comparable = std::max(Data.From, W.Data.From) != Origin::Lost;
  const bool Same = W.Store.Makes && Comparable &&
                    Data.Number == W.Data.Number &&
                    Data.Symbol == W.Data.Symbol;
  const bool Meets =
      W.Store.Makes &&
      Clock.isUnordered(Now.Thread, W.Store.Thread, W.Store.When);
  // Threads that run one store on unknown values may all have the same.
  const bool Differs = !Values.Plan.WithData ||
                       (Comparable && !Same &&
                        (Data.Symbol == W.Data.Symbol || W.Changed != Step));
  // A block that was guessed too large makes the threads' shares overlap.
  if (Differs && !(Values.Setup.IsGuessed && W.Store.Makes == Now.Makes))
    conflict(W.Store, Now, P);
  if (!Same)
    for (const Use &Before : llvm::concat<const Use>(W.Loads, W.Atomics))
      conflict(Before, Now, P);
  if (Now.ByData)
    return;
  if (Meets && W.Changed == Step)
    RepeatedStep = Step;
  if (Meets && std::exchange(GroupStep, Step) != Step)
    Groups.push_back(By.Come);
  W.Group = Meets ? Groups.size() - 1 : 0;
  if (Meets && W.Store.Came > Now.Came)
    return;
  W.Store = Now;
  W.Data = Data;
  if (Now.Came != Reach::Yes || (Meets && !Same))
    W.Data = {0, Values.newSymbol(), std::max(Data.From, Origin::Input)};
  W.Changed = Step;
}

void SharedMemory::checkOwed(const Word &W, const Use &Now, const Place &P,
                             const Threads &By) {
  if (!W.Owed.Makes || W.Changed || Clobbered[P.Array] ||
      Now.Came != Reach::Yes || !Found.Divergences.empty())
    return;
  // A bound may well keep small groups of neighbours together.
  if (std::abs(Now.Thread - W.Owed.Thread) < int{WarpSize})
    return;
  const Arrivals::Absence &Was = Clock.missedBy(W.Owed.Thread);
  // Another bound may be what keeps the reader off this word.
  if (!Was.From || By.Rests.Choices & ~Was.Rests.Choices)
    return;
  Found.Divergences.push_back(
      {{Values.Setup, Now.Rests, Values.sharedObjects()[P.Array], P.Offset},
       Was.From,
       Was.Present,
       W.Owed.Thread,
       nullptr,
       W.Owed.Makes,
       {Now.Makes, Now.Thread}});
}

void SharedMemory::touch(const Use &Now, const Place &P, const Threads &By,
                         const BlockValue *Stored) {
  const Access &A = *Now.Makes;
  Word &W = wordAt(P);
  if (Now.Came == Reach::No) {
    if (!W.Owed.Makes)
      W.Owed = Now;
    return;
  }
  if (A.Kind == AccessKind::Store) {
    const size_t T = Now.Thread;
    store(W, Now, P, By,
          Stored ? Held{Stored->Number[T], Stored->Symbol[T],
                        Stored->Symbol[T] ? Stored->From : Origin::Fixed,
                        Stored->Rests.Level}
                 : Held());
    return;
  }
  // A thread that has stored the common value reads that, whoever comes last.
  if (!W.Group || Groups[W.Group][Now.Thread] == Reach::No)
    conflict(W.Store, Now, P);
  if (A.isLoad() && Probes.contains(&A))
    return;
  for (const Use &Before : A.isLoad() ? W.Atomics : W.Loads)
    conflict(Before, Now, P);
  remember(A.isLoad() ? W.Loads : W.Atomics, Now);
  if (A.isLoad()) {
    checkOwed(W, Now, P, By);
  } else {
    W.Data = {0, Values.newSymbol(), Origin::Input};
    W.Changed = Step;
  }
}

void SharedMemory::defineLoad(const Access &A, const BlockValue &Address) {
  Origin From = Address.From;
  Trust Rests = Trust::Fact;
  std::vector<Held> Read(Address.size());
  for (const auto &[T, Own] : llvm::enumerate(Read)) {
    const std::optional<Place> P = locate(A, Address, T);
    const bool Exact =
        P && !P->Symbol && P->Offset >= 0 && P->Offset < MaxSharedBytes;
    const Word *W = Exact ? &wordAt(*P) : nullptr;
    if (W && Values.Plan.WithData && W->Store.Makes &&
        W->Store.Makes->Bytes == A.Bytes && W->Changed > Clobbered[P->Array])
      Own = W->Data;
    else
      Own = {0,
             symbolFor(Address.Number[T] + Address.Symbol[T],
                       W ? std::max(W->Changed, Clobbered[P->Array]) : Step),
             P ? Origin::Input : Origin::Lost};
    From = std::max(From, Own.From);
    Rests = std::max(Rests, Own.Rests);
  }
  BlockValue &Out = Values.define(A.Data);
  Out.Number.fill(Read.size(), [&](size_t T) { return Read[T].Number; });
  Out.Symbol.fill(Read.size(), [&](size_t T) { return Read[T].Symbol; });
  Out.inherit(Address, Address);
  Out.From = Out.isKnown() ? Origin::Fixed : From;
  Out.Rests = Out.Rests | Reliance{Rests};
}

static bool updatesInPlace(const Access &Store) {
  return dependsOn(Store.Data, [&](const Value *V) {
    return V->is(Op::Load) && V->address()->Base &&
           V->address()->Base->Owner == Store.Target;
  });
}

static bool hasBarrierBetween(const Race &A, const Race &B,
                              const KernelModel &Model) {
  const auto [From, To] =
      std::minmax(A.Second.Makes->At.Order, B.Second.Makes->At.Order);
  return hasBarrier(Model, From, To);
}

void SharedMemory::report(Race Seen) {
  Seen.In = Values.Setup;
  Seen.UpdatedBySeveral =
      RepeatedStep == Step && updatesInPlace(*Seen.Second.Makes);
  // What one missing barrier explains is reported once.
  Clock.separate(!Seen.isWithinWarp());
  // So are the steps of a warp that is taken to run in step, and the parts of
  // an update that wants one writer.
  if (llvm::none_of(Found.Races, [&](const Race &R) {
        return R.Target == Seen.Target &&
               ((R.isWithinWarp() && Seen.isWithinWarp()) ||
                (R.UpdatedBySeveral && Seen.UpdatedBySeveral &&
                 !hasBarrierBetween(R, Seen, Values.Plan.Model)));
      }))
    Found.Races.push_back(std::move(Seen));
}

void SharedMemory::access(const Access &A, const Threads &By) {
  ++Step;
  const BlockValue &Address = Values.evaluate(A.Address);
  const bool FromData = isIndexedByData(A, Address);
  const bool Stores = A.Kind == AccessKind::Store;
  const BlockValue *Stored =
      Stores && Values.Plan.WithData ? &Values.evaluate(A.Data) : nullptr;
  const Trust Rests = (By.Rests | Address.Rests).Level;

  bool Overran = false;
  for (int64_t T = 0; T < Values.Setup.threads(); ++T) {
    Reach Came = By.Come[T];
    if (Came == Reach::No && (!Stores || Address.Symbol[T]))
      continue;
    std::optional<Place> P = locate(A, Address, T);
    if (!A.isLoad() && Came != Reach::No &&
        (!P || P->Symbol || Came == Reach::Unknown)) {
      if (P)
        Clobbered[P->Array] = Step;
      else
        llvm::fill(Clobbered, Step);
    }
    if (!P || Came == Reach::Unknown ||
        (P->Symbol && Address.From == Origin::Lost))
      continue;
    const bool Wild = FromData && P->Symbol;
    if (Wild) {
      P->Symbol = 0;
      Came = Reach::Maybe;
    }
    const std::optional<int64_t> Extent = Extents[P->Array];
    if (!P->Symbol &&
        (P->Offset < 0 ||
         P->Offset >
             std::min(Extent.value_or(INT64_MAX), MaxSharedBytes) - A.Bytes)) {
      if (Extent && Came == Reach::Yes && !std::exchange(Overran, true))
        Bounds.outside(A, By, T, *Values.sharedObjects()[P->Array], P->Offset,
                       *Extent);
      continue;
    }
    const Use Now{&A,   Clock.timeOf(T), static_cast<uint16_t>(T),
                  Came, Rests,           Wild};
    for (int64_t Done = 0; Done < A.Bytes; Done += WordBytes) {
      touch(Now, {P->Array, P->Offset + Done, P->Symbol}, By, Stored);
      Values.Work += WorkPerWord;
    }
  }
  Values.Work += Values.Setup.threads();
  if (A.isLoad() && A.Data->is(Op::Load) && Values.Plan.needs(A.Data))
    defineLoad(A, Address);

  if (std::optional<Race> Seen = std::exchange(Worst, std::nullopt))
    report(std::move(*Seen));
}

} // namespace warplint
