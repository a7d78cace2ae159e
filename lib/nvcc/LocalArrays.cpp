#include "nvcc/LocalArrays.h"
#include "model/Algebra.h"
#include "model/HiddenUses.h"
#include "nvcc/Selects.h"
#include "nvcc/StackFrame.h"
#include "nvcc/Unrolling.h"
#include "clang/AST/Decl.h"

namespace warplint {
namespace {

using Cause = LocalArray::Cause;
using Accesses = llvm::ArrayRef<const Access *>;

class Placer {
public:
  explicit Placer(const KernelModel &Model) : Model(Model), Math(Model) {
    for (const Escape &E : Model.Escapes)
      Escapes[E.Target].push_back(&E);
  }

  /// Call it for every array before the first `place`.
  void weigh(const Object &O, Accesses All) {
    Use &U = Uses[&O];
    llvm::copy_if(All, std::back_inserter(U.Live),
                  [&](const Access *A) { return Model.isLive(*A); });
    if (Escapes.contains(&O) ||
        llvm::none_of(U.Live, std::mem_fn(&Access::isLoad)))
      return;
    for (const Access *A : U.Live)
      if (isDynamic(*A))
        U.Indices.push_back(
            {A, rolledLoopBehind(*A), comparingLoop(*A) != nullptr});
    if (!U.Indices.empty())
      (Selects ? *Selects : Selects.emplace(Model)).add(O, U.Live, U.Indices);
  }

  std::optional<LocalArray> place(const Object &O, Accesses All) {
    LocalArray Result;
    Result.Storage = &O;
    if (const auto It = Escapes.find(&O); It != Escapes.end()) {
      Result.Why = Cause::Escape;
      Result.Escaped = It->second.front();
      for (const Escape *E : It->second)
        Result.Sites.push_back(E->At);
      return Result;
    }
    const Use &U = Uses[&O];
    const Placement Chosen =
        U.Indices.empty() ? Placement::Registers : Selects->placementOf(O);
    if (Chosen == Placement::Memory)
      return byIndex(Result, U.Indices);
    if (O.Lost && Chosen == Placement::Registers) {
      Result.Why = Cause::PointedAt;
      return Model.HasBrokenCode ? std::nullopt : std::optional(Result);
    }
    if (llvm::none_of(All, std::mem_fn(&Access::isLoad)))
      return Model.HasBrokenCode ? std::nullopt : std::optional(Result);

    Result.RegisterBytes = Model.MaxRegisters * RegisterBytes;
    if (!O.Lost && llvm::any_of(U.Live, std::mem_fn(&Access::isLoad)) &&
        isHeldAtOnce(O, U.Live, Result.RegisterBytes)) {
      Result.Why = Cause::Spill;
      Result.Sites = {U.Live.back()->At};
      return Result;
    }
    Result.InDoubt = true;
    return Chosen == Placement::Either
               ? std::optional(byIndex(Result, U.Indices))
               : std::nullopt;
  }

  /// How \p O, which seems to stay in registers, would come to be in memory.
  std::optional<LocalArray> suspect(const Object &O) {
    const Use &U = Uses[&O];
    if (llvm::none_of(U.Live, std::mem_fn(&Access::isLoad)))
      return std::nullopt;
    LocalArray Result;
    Result.Storage = &O;
    if (!U.Indices.empty())
      return byIndex(Result, U.Indices);
    Result.Why = Cause::Unexplained;
    // The model takes a loop to unroll, and an index to be constant, in doubt.
    const auto *const Doubtful = llvm::find_if(U.Live, [&](const Access *A) {
      return Model.variation(A->Address) != Variation::Constant;
    });
    const auto *const Looping = llvm::find_if(U.Live, [](const Access *A) {
      return A->At.InLoop && variesIn(A->Address, *A->At.InLoop);
    });
    if (Doubtful == U.Live.end() && Looping == U.Live.end())
      return std::nullopt;
    Result.Sites = {(*(Doubtful != U.Live.end() ? Doubtful : Looping))->At};
    return Result;
  }

private:
  struct Use {
    llvm::SmallVector<const Access *> Live;
    std::vector<RunTimeIndex> Indices;
  };

  static LocalArray byIndex(LocalArray Result,
                            llvm::ArrayRef<RunTimeIndex> Indices) {
    // An index that is data is the harder cause, so it is the one to give.
    const bool ByData =
        llvm::any_of(Indices, [](const RunTimeIndex &I) { return !I.Rolled; });
    Result.Why = ByData                     ? Cause::RunTimeIndex
                 : Indices.front().Compared ? Cause::Compared
                                            : Cause::RolledLoop;
    for (const RunTimeIndex &I : Indices) {
      if (!ByData || !I.Rolled)
        Result.Sites.push_back(I.MemOp->At);
      if (!ByData && !llvm::is_contained(Result.Rolled, I.Rolled))
        Result.Rolled.push_back(I.Rolled);
    }
    return Result;
  }

  /// As `(i + 1) & 1` is, in a loop that steps `i` by 2.
  bool isFixedParity(const Value *V) {
    if ((!V->is(Op::And) && !V->is(Op::Rem)) || !V->rhs()->is(Op::Constant))
      return false;
    const int64_t Period =
        *applyOperator(Op::Add, V->rhs()->Imm, V->is(Op::And));
    return Period > 0 && llvm::isPowerOf2_64(Period) &&
           llvm::all_of(Math.expand(V->lhs()).terms(), [&](const auto &Term) {
             return Term.second % Period == 0 ||
                    llvm::all_of(Term.first, [&](unsigned Id) {
                      return Model.variation(Math.atom(Id)) ==
                             Variation::Constant;
                    });
           });
  }

  /// The parts of an address that the compiler cannot work out.
  llvm::SmallVector<const Value *> runTimeAtoms(const Value *Address) {
    llvm::SmallVector<const Value *> Result;
    for (const auto &[Atoms, Factor] : Math.expand(Address).terms())
      for (const unsigned Id : Atoms) {
        const Value *Atom = Math.atom(Id);
        const Interval Range = Math.range(Atom);
        if (Model.variation(Atom) != Variation::Constant &&
            Range.Low != Range.High && !isFixedParity(Atom))
          Result.push_back(Atom);
      }
    return Result;
  }

  /// Without a pragma, nvcc turns `if (i == k) a[i] = x` into `a[k] = x` before
  /// it comes to unrolling the loop over i.
  const Loop *comparingLoop(const Access &A) {
    const Loop *L = A.At.InLoop;
    if (A.isLoad() || !L || L->Pragma == 0 || !L->unrolled() || !A.At.Guard ||
        !A.At.Guard->condition()->is(Op::Equal) ||
        Model.variation(A.Address) != Variation::Constant ||
        !variesIn(A.Address, *L) || !readsInPlace(A))
      return nullptr;
    const Value *Left = A.At.Guard->condition()->lhs(),
                *Right = A.At.Guard->condition()->rhs();
    auto Compares = [&](const Value *Counter, const Value *Key) {
      return Counter->is(Op::Phi) && Counter->InLoop == L &&
             !variesIn(Key, *L) &&
             Model.variation(Key) != Variation::Constant &&
             Model.variation(Key) != Variation::Unknown;
    };
    return Compares(Left, Right) || Compares(Right, Left) ? L : nullptr;
  }

  /// Whether the loop touches the element under that test alone.
  bool readsInPlace(const Access &Store) const {
    return llvm::all_of(within(Model.Accesses, *Store.At.InLoop),
                        [&](const Access &Other) {
                          return Other.Target != Store.Target ||
                                 Other.At.Guard == Store.At.Guard;
                        });
  }

  bool isDynamic(const Access &A) {
    if (comparingLoop(A))
      return true;
    const Variation How = Model.variation(A.Address);
    if (How == Variation::Constant || How == Variation::Unknown)
      return false;
    // A load that takes its value from the store before it is no access.
    if (A.isLoad() && !A.Target->Lost &&
        !(A.Data->is(Op::Element) && A.Data->address() == A.Address))
      return false;
    return !runTimeAtoms(A.Address).empty() &&
           !(rolledLoopBehind(A) && isWrappingCursor(A.Address));
  }

  /// Whether \p Index follows a cursor that an unrolled inner loop advances and
  /// wraps. It may start every iteration at the same place, as nvcc then sees.
  static bool isWrappingCursor(const Value *Index) {
    bool Wraps = false, Inner = false;
    walk(Index, [&](const Value *V) {
      Inner |= V->is(Op::AfterLoop) && V->InLoop->unrolled();
      Wraps |= V->is(Op::Select) &&
               (V->ifTrue()->isConstant(0) || V->ifFalse()->isConstant(0));
      return true;
    });
    return Wraps && Inner;
  }

  /// The loop that, by unrolling, would make the index a constant.
  const Loop *rolledLoopBehind(const Access &A) {
    const Loop *Found = comparingLoop(A);
    bool Data = false;
    for (const Value *Atom : runTimeAtoms(A.Address))
      walk(Atom, [&](const Value *V) {
        if (Model.variation(V) == Variation::Constant)
          return false;
        if ((V->is(Op::Counter) || V->is(Op::Phi)) && !V->InLoop->unrolled())
          Found = V->InLoop;
        else
          Data |= V->isLeaf() || V->is(Op::Load);
        return !Data;
      });
    return Data ? nullptr : Found;
  }

  /// Whether more than \p Budget bytes of run-time data must outlast a point
  /// that the compiler cannot move their computation past.
  bool isHeldAtOnce(const Object &O, Accesses All, int64_t Budget) {
    // The arrays of one record may take turns in the same registers.
    llvm::SmallVector<const Access *> Live;
    llvm::copy_if(All, std::back_inserter(Live), [&](const Access *A) {
      return A->Address->Base->Bytes > Budget &&
             (A->Address->Base != &O.Whole ||
              O.Variable->getType()->isArrayType());
    });
    const Access *Filled = nullptr;
    int64_t Written = 0;
    for (const Access *A : Live) {
      if (A->isLoad() || !isData(*A))
        continue;
      Written += A->Bytes * unrolledCopies(A->At);
      if (Written > Budget) {
        Filled = A;
        break;
      }
    }
    if (!Filled)
      return false;

    const Loop *Filling = Filled->At.InLoop;
    for (const Loop *L = Filling; L; L = L->At.InLoop)
      if (!L->unrolled() && isCarried(Live, *L))
        return true;

    int64_t Read = 0;
    for (const Access *A : Live)
      if (A->isLoad() && A->At.Order > Filled->At.Order &&
          isFenced(Filled->At, *A))
        Read += A->Bytes * unrolledCopies(A->At);
    return Read > Budget;
  }

  bool isData(const Access &A) const {
    const Value *Data = A.Data->is(Op::Update) ? A.Data->stored() : A.Data;
    return Model.variation(Data) >= Variation::Thread;
  }

  /// Whether \p L both reads and writes an array that was set before it.
  static bool isCarried(Accesses Live, const Loop &L) {
    return Live.front()->At.Order < L.At.Order &&
           llvm::any_of(
               Live,
               [&](const Access *A) {
                 return A->isLoad() && L.contains(A->At);
               });
  }

  bool isFenced(const Point &Write, const Access &Read) const {
    for (const Loop *L = Read.At.InLoop; L; L = L->At.InLoop)
      if (!L->unrolled() && !L->contains(Write))
        return true;
    const Loop *Reading = Read.At.InLoop;
    return llvm::any_of(Model.Effects,
                        [&](const Effect &E) {
                          return E.Kind == EffectKind::Barrier &&
                                 E.At.Order > Write.Order &&
                                 E.At.Order < Read.At.Order;
                        }) ||
           (Reading && !Reading->contains(Write) &&
            llvm::any_of(within(Model.Accesses, *Reading), [](const Access &A) {
              return A.isIn(Space::Global) && !A.isLoad() &&
                     !A.Target->Unaliased;
            }));
  }

  const KernelModel &Model;
  Algebra Math;
  /// Few kernels need it.
  std::optional<SelectChoice> Selects;
  std::map<const Object *, Use> Uses;
  llvm::DenseMap<const Object *, std::vector<const Escape *>> Escapes;
};

using AccessMap = llvm::DenseMap<const Object *, std::vector<const Access *>>;

/// Arrays that are never in use together may share their place in the frame.
void sumFrames(llvm::MutableArrayRef<LocalArray> Arrays, AccessMap &ByObject) {
  auto LifeOf = [&](const LocalArray &A) {
    const std::vector<const Access *> &All = ByObject[A.Storage];
    return std::pair(
        A.Storage->Declared,
        std::max({A.Storage->Declared, All.empty() ? 0 : All.back()->At.Order,
                  A.Sites.empty() ? 0 : A.Sites.back().Order}) +
            1);
  };
  // By Order, the bytes that are in use from there on.
  std::map<unsigned, int64_t> InUse;
  for (const LocalArray &A : Arrays)
    if (A.Why < Cause::PointedAt && !A.InDoubt) {
      InUse[LifeOf(A).first] += A.Storage->Whole.Bytes;
      InUse[LifeOf(A).second] -= A.Storage->Whole.Bytes;
    }
  int64_t Sum = 0;
  for (int64_t &Bytes : llvm::make_second_range(InUse))
    Bytes = Sum += Bytes;
  for (LocalArray &A : Arrays) {
    if (A.InDoubt)
      continue;
    A.FrameBytes = A.Storage->Whole.Bytes;
    const auto [Begin, End] = LifeOf(A);
    for (auto It = InUse.lower_bound(Begin);
         It != InUse.end() && It->first < End; ++It)
      A.FrameBytes = std::max(A.FrameBytes, It->second);
  }
}

} // namespace

std::vector<LocalArray>
placeArrays(const KernelModel &Model,
            llvm::function_ref<bool(const Object &)> Wanted) {
  AccessMap ByObject;
  for (const Access &A : Model.Accesses)
    if (A.isIn(Space::Local))
      ByObject[A.Target].push_back(&A);

  Placer Arrays(Model);
  std::vector<LocalArray> Result, Suspects;
  auto Each = llvm::make_filter_range(Model.Objects, [&](const Object &O) {
    return O.In == Space::Local && O.HasArray && O.Variable && Wanted(O);
  });
  for (const Object &O : Each)
    Arrays.weigh(O, ByObject[&O]);
  for (const Object &O : Each)
    if (std::optional<LocalArray> Placed = Arrays.place(O, ByObject[&O]))
      Result.push_back(std::move(*Placed));
    else if (std::optional<LocalArray> Suspect =
                 Model.Machine ? Arrays.suspect(O) : std::nullopt)
      Suspects.push_back(std::move(*Suspect));

  // Copies of parameters are among what the frame is reconciled with.
  if (Model.Machine && llvm::any_of(Each, [](const Object &O) {
        return !clang::isa<clang::ParmVarDecl>(O.Variable);
      }))
    reconcileWithPtxasFrame(Result, std::move(Suspects), Model);
  sumFrames(Result, ByObject);
  for (LocalArray &A : Result)
    if (Model.Machine && A.Why != Cause::NeverRead)
      A.FrameBytes = Model.Machine->FrameBytes;
  return Result;
}

static std::vector<LocalArray> placeLocals(const KernelModel &Model) {
  return placeArrays(Model, [](const Object &O) {
    return !clang::isa<clang::ParmVarDecl>(O.Variable);
  });
}

const std::vector<LocalArray> &localArraysOf(const KernelModel &Model) {
  return Model.analysis<placeLocals>();
}

bool isReadInHiddenCode(const LocalArray &A, const KernelModel &Model) {
  return A.Why == Cause::NeverRead &&
         hiddenUsesOf(Model).find(*A.Storage).isValid();
}

} // namespace warplint
