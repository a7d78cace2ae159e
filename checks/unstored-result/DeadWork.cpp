#include "checks/unstored-result/DeadWork.h"
#include "ast/TypeLayout.h"
#include "model/HiddenUses.h"
#include "model/Liveness.h"
#include "prove/Independence.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <set>

using namespace clang;

namespace warplint {
namespace {

bool isWithin(const InlinedCall *Inner, const InlinedCall *Outer) {
  while (Inner && Outer && Inner->Depth > Outer->Depth)
    Inner = Inner->Caller;
  return Inner && Inner == Outer;
}

/// The outermost call that \p A's value leaves; null if it stays in its own.
const InlinedCall *callLeft(const Assignment &A) {
  const InlinedCall *Left = nullptr;
  for (const InlinedCall *F = A.At.In; F && !isWithin(A.Target->Scope, F);
       F = F->Caller)
    Left = F;
  return Left;
}

class DeadWorkFinder {
public:
  explicit DeadWorkFinder(const KernelModel &Model)
      : Model(Model), Sources(Model.Kernel->getASTContext().getSourceManager()),
        Live(Model), Hidden(hiddenUsesOf(Model)), LiveCalls(Model.Calls.size()),
        Idle(Model.Calls.size()) {}

  std::vector<DeadWork> run() {
    const bool Useful = doesUsefulWork();
    findLiveCalls(Useful);
    if (Useful || dependsOnArchitecture())
      keepWhatIsMeantToGo();

    std::vector<DeadWork> Result = group(!Useful);
    if (!Result.empty())
      index();
    for (DeadWork &Dead : Result) {
      Dead.WholeKernel = !Useful;
      describe(Dead);
    }
    return Result;
  }

private:
  bool isTimeStamp(const Value *Data) const {
    bool ReadsClock = false, ReadsMore = false;
    walk(Data, [&](const Value *V) {
      const bool Clock = llvm::any_of(
          Model.Effects, [V](const Effect &E) { return E.Result == V; });
      ReadsClock |= Clock;
      ReadsMore |= !Clock && (V->is(Op::Load) || V->is(Op::Opaque));
      return !ReadsMore;
    });
    return ReadsClock && !ReadsMore;
  }

  bool doesUsefulWork() const {
    return llvm::any_of(
               Model.Effects,
               [](const Effect &E) { return E.Kind == EffectKind::Other; }) ||
           llvm::any_of(Model.Accesses, [&](const Access &A) {
             return Model.isLive(A) && !A.isIn(Space::Local) &&
                    (A.isLoad() ? A.Volatile : !isTimeStamp(A.Data));
           });
  }

  /// Whether the kernel may be empty only on the architecture being parsed.
  bool dependsOnArchitecture() const {
    const ASTContext &Context = Model.Kernel->getASTContext();
    llvm::DenseSet<const FunctionDecl *> Seen;
    return llvm::any_of(Model.Calls, [&](const InlinedCall &F) {
      return Seen.insert(F.Function).second && isUserCode(F) &&
             Lexer::getSourceText(Sources.getExpansionRange(
                                      F.Function->getBody()->getSourceRange()),
                                  Sources, Context.getLangOpts())
                 .contains("__CUDA_ARCH");
    });
  }

  /// A library's kernel is judged with all its helpers, as the user's is.
  bool isUserCode(const InlinedCall &F) const {
    return !Sources.isInSystemHeader(F.Function->getLocation()) ||
           Sources.isInSystemHeader(Model.Kernel->getLocation());
  }

  static void addWithCallers(llvm::BitVector &Set, const InlinedCall *F) {
    for (; F && !Set[F->Id]; F = F->Caller)
      Set.set(F->Id);
  }

  void findLiveCalls(bool Useful) {
    LiveCalls.set(Model.Calls.front().Id);
    for (const Effect &E : Model.Effects)
      addWithCallers(LiveCalls, E.At.In);
    for (const Access &A : Model.Accesses)
      if (Model.isLive(A) && !A.isIn(Space::Local))
        addWithCallers(LiveCalls, A.At.In);
    if (!Useful)
      return;

    llvm::BitVector Busy(Model.Calls.size());
    for (const Assignment &A : Model.Assignments)
      if (const InlinedCall *Left = callLeft(A)) {
        addWithCallers(Busy, A.At.In);
        if (Model.isLive(A.Data) && !A.Data->is(Op::Undefined) &&
            !(A.Data->is(Op::Constant) &&
              isa<CXXConstructorDecl>(Left->Function)))
          addWithCallers(LiveCalls, A.At.In);
      }
    for (const Work &W : Model.Works)
      addWithCallers(Busy, W.At.In);
    for (const Access &A : Model.Accesses)
      addWithCallers(Busy, A.At.In);
    for (const FalseSink &S : Model.Sinks)
      if (S.Kind != FalseSinkKind::VoidCast)
        addWithCallers(Busy, S.At.In);

    // A helper that is empty, or partly switched off, is a deliberate no-op.
    Idle = Busy.flip();
    for (const Point &P : Model.Skipped)
      if (!Idle[P.In->Id] && isUserCode(*P.In))
        Idle.set(P.In->Id);
  }

  bool mayIgnore(const InlinedCall *F) const {
    return F && F->Caller && (LiveCalls[F->Id] || Idle[F->Id]);
  }

  void keepWhatIsMeantToGo() {
    for (const Assignment &A : Model.Assignments) {
      const Object &O = *A.Target;
      if (mayIgnore(callLeft(A))) {
        Live.keep(A.Data);
        Live.keep(A.At.Guard);
      }
      if (isa_and_nonnull<ParmVarDecl>(O.Variable) && mayIgnore(O.Scope))
        Live.keep(O);
      if (O.Cells.size() > 1 && Model.isLive(A.Data) &&
          Model.variation(A.Data) != Variation::Constant)
        Live.keep(O);
    }
    for (const InlinedCall &F : Model.Calls)
      if (mayIgnore(&F) && F.This && F.This->Base)
        Live.keep(*F.This->Base->Owner);
    for (const Object &O : Model.Objects)
      if (O.Scope && O.Variable && !Live.isKept(O) && isUserCode(*O.Scope) &&
          Hidden.find(O).isValid())
        Live.keep(O);
    for (const Value *V : Model.Overridden)
      Live.keep(V);
  }

  std::vector<const Work *> deadParts() {
    std::vector<const Work *> Parts;
    llvm::DenseSet<std::pair<const Stmt *, const InlinedCall *>> Dead;
    for (const Work &W : Model.Works)
      if (!Live.isLive(W.Result) && counts(W)) {
        Parts.push_back(&W);
        Dead.insert({W.At.Node, W.At.In});
      }
    // Code that stays in one of its copies, as in a struct's, is not dead.
    for (const Work &W : Model.Works)
      if (Live.isLive(W.Result))
        Dead.erase({W.At.Node, W.At.In});
    llvm::erase_if(Parts, [&](const Work *W) {
      return !Dead.contains({W->At.Node, W->At.In});
    });
    return Parts;
  }

  std::vector<DeadWork> group(bool AllInOne) {
    const std::vector<const Work *> Parts = deadParts();
    if (Parts.empty())
      return {};

    Classes.grow(Model.Graph.values().size());
    for (const Value *V : Model.Graph.values())
      for (const Value *Operand : V->operands())
        if (Operand && !Operand->isLeaf() && !Live.isLive(Operand))
          Classes.join(V->Id, Operand->Id);
    for (const Access &A : Model.Accesses)
      if (A.isIn(Space::Shared) && !Live.isLive(A) && !Live.isLive(A.Data))
        Classes.join(A.Data->Id, A.Target->Address->Id);

    llvm::MapVector<unsigned, DeadWork> Groups;
    for (const Work *W : Parts)
      Groups[AllInOne ? 0 : Classes.findLeader(W->Result->Id)].Parts.push_back(
          W);
    const auto Values = llvm::make_second_range(Groups);
    return {Values.begin(), Values.end()};
  }

  /// As with `half >>= 1`.
  static bool isGeometricIndex(const Value &Phi) {
    const Value *Next = Phi.next();
    if (!Next)
      return false;
    const auto [First, Second, Third] = Next->operands();
    return First == &Phi && Second && Second->is(Op::Constant);
  }

  /// Integer arithmetic counts only where a loop accumulates it.
  bool counts(const Work &W) {
    if (Model.variation(W.Result) == Variation::Constant)
      return false;
    if (W.Kind != WorkKind::Index)
      return true;
    if (Accumulated.empty()) {
      Accumulated.insert(nullptr);
      for (const Value *V : Model.Graph.values())
        if (V->is(Op::Phi) && !V->step() && !Live.isLive(V) &&
            !isGeometricIndex(*V))
          Accumulated.insert(V->next());
    }
    return Accumulated.contains(W.Result);
  }

  /// Files each dead value's writes and sinks under its class.
  void index() {
    auto Note = [&](const Object *O, const Point &At, const Value *Data) {
      if (O->Variable && O->Variable->getIdentifier() &&
          !O->Variable->isImplicit() && !Live.isLive(Data))
        Writes[Classes.findLeader(Data->Id)].emplace_back(O, &At);
    };
    for (const Assignment &A : Model.Assignments)
      if (!isInduction(A.Data))
        Note(A.Target, A.At, A.Data);
    for (const Access &A : Model.Accesses)
      if (A.isIn(Space::Shared) && !A.isLoad())
        Note(A.Target, A.At, A.Data);
    for (const FalseSink &S : Model.Sinks)
      if (!Live.isLive(S.Data))
        LastSink[Classes.findLeader(S.Data->Id)] = &S;
    for (const Effect &E : Model.Effects)
      if (E.Kind == EffectKind::Clock)
        ClockReads.insert(E.At.Order);
  }

  /// Whether \p L is a grid-stride loop that stays, and \p Result adds to
  /// nothing from its earlier trips. Each trip is then like a thread.
  bool standsForThreads(const Loop &L, const Value &Result) const {
    if (!stridesByGrid(L) ||
        llvm::none_of(within(Model.Accesses, L),
                      [&](const Access &A) { return Model.isLive(A); }))
      return false;
    bool Accumulates = false;
    walk(&Result, [&](const Value *V) {
      if (Live.isLive(V))
        return false;
      Accumulates |= V->is(Op::Phi) && V->InLoop == &L;
      return !Accumulates;
    });
    return !Accumulates;
  }

  void describe(DeadWork &Dead) {
    llvm::SetVector<unsigned> Leaders;
    for (const Work *W : Dead.Parts) {
      Leaders.insert(Classes.findLeader(W->Result->Id));
      if (W->Kind == WorkKind::Load)
        ++Dead.Loads;
      else
        Dead.Operations += W->Cost;
      for (const Loop *L = W->At.InLoop; L; L = L->At.InLoop)
        if (L->MaxTrips.value_or(2) > 1 && variesIn(W->Result, *L) &&
            (!Dead.Repeated || L->contains(Dead.Repeated->At)) &&
            !standsForThreads(*L, *W->Result))
          Dead.Repeated = L;
    }

    Point &Anchor = Dead.Anchor = Dead.Parts.front()->At;
    while (!LiveCalls[Anchor.In->Id]) {
      Anchor.Node = Anchor.In->Call;
      Anchor.In = Anchor.In->Caller;
    }

    for (const unsigned Leader : Leaders) {
      for (const auto &[O, At] : Writes[Leader])
        if (At->Order > Dead.LastWrite.Order &&
            (!O->Scope || isWithin(Anchor.In, O->Scope) ||
             O->In == Space::Shared)) {
          Dead.Holder = O;
          Dead.LastWrite = *At;
        }
      if (const FalseSink *S = LastSink.lookup(Leader);
          S && (!Dead.Sink || S->At.Order > Dead.Sink->At.Order))
        Dead.Sink = S;
    }
    if (Dead.Holder)
      Dead.SwitchedOffUse = Hidden.find(*Dead.Holder);

    const unsigned Last = Dead.Parts.back()->At.Order;
    Dead.BetweenClocks = !ClockReads.empty() && *ClockReads.begin() < Last &&
                         *ClockReads.rbegin() > Last;
  }

  /// Whether \p V is a loop's index, or its next value.
  static bool isInduction(const Value *V) {
    return llvm::any_of(V->operands(), [V](const Value *Operand) {
      return Operand && Operand->is(Op::Phi) && Operand->next() == V &&
             Operand->step();
    });
  }

  const KernelModel &Model;
  const SourceManager &Sources;
  Liveness Live;
  HiddenUses &Hidden;
  /// Calls of which something stays, and calls that are meant to do nothing.
  llvm::BitVector LiveCalls, Idle;
  llvm::DenseSet<const Value *> Accumulated;
  llvm::IntEqClasses Classes;
  llvm::DenseMap<unsigned,
                 SmallVector<std::pair<const Object *, const Point *>>>
      Writes;
  llvm::DenseMap<unsigned, const FalseSink *> LastSink;
  std::set<unsigned> ClockReads;
};

} // namespace

std::vector<DeadWork> findDeadWork(const KernelModel &Model) {
  const bool Any = llvm::any_of(Model.Works, [&](const Work &W) {
    return !Model.isLive(W.Result) &&
           Model.variation(W.Result) != Variation::Constant &&
           (W.Kind != WorkKind::Index || W.At.InLoop);
  });
  if (!Any || Model.HasBrokenCode)
    return {};
  return DeadWorkFinder(Model).run();
}

} // namespace warplint
