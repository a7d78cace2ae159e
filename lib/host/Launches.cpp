#include "host/Launches.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "ast/TypeLayout.h"
#include "host/HostCalls.h"
#include "target/Gpu.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

/// For one launch in the text.
constexpr unsigned MaxChains = 48, MaxChainLength = 12;
/// For one parameter.
constexpr unsigned MaxSlots = 48, MaxElements = 8;

static bool isTimer(const FunctionDecl *Callee) {
  if (!Callee || !Callee->getIdentifier())
    return false;
  const StringRef Name = runtimeName(*Callee);
  return Name.contains_insensitive("timer") || Name == "cudaEventRecord" ||
         isHostClock(*Callee);
}

void LaunchFinder::add(const FunctionDecl &Function) {
  SmallVector<const FunctionDecl *> Pending{&Function};
  while (!Pending.empty())
    if (const FunctionDecl *Next = Pending.pop_back_val();
        Next->getBody() && !Next->isDependentContext() &&
        Seen.insert(Next).second)
      read(*Next, Pending);
}

void LaunchFinder::read(const FunctionDecl &Function,
                        SmallVectorImpl<const FunctionDecl *> &Pending) {
  const bool OnHost = isCompiledForHost(Function);
  SmallVector<const Expr *> SinceTimer;
  bool Timing = false;
  SmallVector<const Stmt *> Stack{Function.getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      Stack.push_back(Init->getInit());
  while (!Stack.empty()) {
    const Stmt *S = Stack.pop_back_val();
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      const size_t First = Pending.size();
      if (const FunctionTemplateDecl *Generic =
              Lambda->getDependentCallOperator())
        llvm::append_range(Pending, Generic->specializations());
      else
        Pending.push_back(Lambda->getCallOperator());
      for (const FunctionDecl *Body : llvm::drop_begin(Pending, First))
        Enclosing[Body] = {&Function, Lambda};
      if (Timing)
        SinceTimer.push_back(Lambda);
      continue;
    }
    const size_t First = Stack.size();
    for (const Stmt *Child : S->children())
      if (Child)
        Stack.push_back(Child);
    std::reverse(Stack.begin() + First, Stack.end());
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && isa<FunctionDecl>(Name->getDecl()) &&
        Name->getDecl()->hasAttr<CUDAGlobalAttr>())
      Mentioned.push_back(Name->getDecl()->getAsFunction());
    if (!isa<CallExpr, CXXConstructExpr>(S))
      continue;

    const HostCall Call(*S);
    const Place Here{&Function, cast<Expr>(S)};
    if (Timing)
      SinceTimer.push_back(Here.second);
    if (isTimer(Call.Callee)) {
      Timed.insert_range(std::exchange(SinceTimer, {}));
      Timing = true;
    }
    if (isa<CUDAKernelCallExpr>(S) ||
        (Call.Callee && isLaunchCall(*Call.Callee))) {
      Launching.push_back(Here);
      continue;
    }
    if (isa<CallExpr>(S) && !Call.Object &&
        llvm::any_of(Call.Arguments, mayBeKernel))
      Wrapping.push_back(Here);
    const FunctionDecl *Body = nullptr;
    if (!OnHost || !Call.Callee || !Call.Callee->hasBody(Body))
      continue;
    if (!isInLibrary(*Body) || Seen.contains(Body)) {
      Callers[Body].push_back(Here);
    } else if (!isStandard(*Body) && mentionsUserType(*Body)) {
      Callers[Body].push_back(Here);
      Pending.push_back(Body);
    }
  }
}

/// Calls \p Visit with the offset of each integer in \p T, and \p Path leading
/// there.
static void forEachInteger(QualType T, int64_t Offset,
                           SmallVectorImpl<Selector> &Path,
                           const TypeLayout &Layout,
                           llvm::function_ref<bool(int64_t)> Visit,
                           bool &GoOn) {
  auto Descend = [&](Selector Step, QualType Part, int64_t At) {
    Path.push_back(Step);
    forEachInteger(Part, Offset + At, Path, Layout, Visit, GoOn);
    Path.pop_back();
  };
  if (!GoOn || !Layout.sizeOf(T))
    return;
  if (T->isIntegralOrEnumerationType()) {
    GoOn = Visit(Offset);
  } else if (const auto *Array = dyn_cast_or_null<ConstantArrayType>(
                 T->getAsArrayTypeUnsafe())) {
    for (int64_t I = 0;
         I < Array->getSExtSize() && Array->getZExtSize() <= MaxElements; ++I)
      Descend({nullptr, I}, Array->getElementType(),
              I * Layout.sizeOf(Array->getElementType()));
  } else if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
             Class && !Class->isUnion()) {
    for (const CXXBaseSpecifier &Base : Class->bases())
      forEachInteger(
          Base.getType(),
          Offset + Layout.offsetOfBase(*Class,
                                       *Base.getType()->getAsCXXRecordDecl()),
          Path, Layout, Visit, GoOn);
    for (const FieldDecl *Field : Class->fields())
      if (!Field->isBitField())
        Descend({Field}, Field->getType(), Layout.offsetOf(*Field));
  }
}

/// Whether the source shows that \p Function is there for other code to call.
static bool isInterface(const FunctionDecl *Function) {
  return Function &&
         (Function->isExternC() ||
          llvm::is_contained(
              {TSK_ExplicitInstantiationDefinition, TSK_ExplicitSpecialization},
              Function->getTemplateSpecializationKind()) ||
          !Function->getASTContext().getSourceManager().isInMainFile(
              Function->getCanonicalDecl()->getLocation()));
}

/// Follows a pointer or a view back to a tensor, or to the parameter of such a
/// function. One that is declared and then allocated is the unit's own.
bool LaunchFinder::isBorrowed(const Expr &Buffer, unsigned Depth) const {
  const Expr *E = Buffer.IgnoreImplicit()->IgnoreParenCasts();
  auto From = [&](const Expr *Source) {
    return Source && Depth < MaxChainLength && isBorrowed(*Source, Depth + 1);
  };
  if (const HostCall Call(*E); Call.Callee) {
    const RecordDecl *Class =
        Call.Object ? recordOf(Call.Object->getType()) : nullptr;
    if (Call.Object)
      return (Class && Class->getName().starts_with("Tensor")) ||
             From(Call.Object);
    return !Call.Arguments.empty() && From(Call.Arguments.front());
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return From(Choice->getTrueExpr()) || From(Choice->getFalseExpr());
  if (isa<MemberExpr, ArraySubscriptExpr, UnaryOperator, BinaryOperator>(E))
    return From(cast<Expr>(*E->child_begin()));
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || Variable->getType()->isArithmeticType())
    return false;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  if (!Parameter)
    return From(Variable->getInit());
  const auto It =
      Callers.find(dyn_cast<FunctionDecl>(Parameter->getDeclContext()));
  if (It == Callers.end())
    return isInterface(dyn_cast<FunctionDecl>(Parameter->getDeclContext()));
  const ArrayRef<const Expr *> Given =
      HostCall(*It->second.front().second).Arguments;
  const size_t Index = Parameter->getFunctionScopeIndex();
  return Index < Given.size() && From(Given[Index]);
}

/// Other units may call any function but a lambda or an instantiation.
bool LaunchFinder::isUnreachable(const Place &Call, unsigned Depth) {
  const auto [Function, Node] = Call;
  if (const auto [It, New] = Unreachable.try_emplace(Node, false);
      !New || Depth == MaxChainLength)
    return It->second;
  const auto Lambda = Enclosing.find(Function);
  const auto Calls = Callers.find(Function);
  const bool Result =
      Dead.isDead(*Node, *Function) ||
      (Lambda != Enclosing.end() && isUnreachable(Lambda->second, Depth + 1)) ||
      (Function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
       Calls != Callers.end() &&
       llvm::all_of(Calls->second, [&](const Place &Caller) {
         return isUnreachable(Caller, Depth + 1);
       }));
  return Unreachable[Node] = Result;
}

/// Returns whether a caller may know more.
bool LaunchFinder::describe(const LaunchCall &S, const FunctionDecl &Kernel,
                            const HostScope &In, Launch &L, Answers &Known) {
  bool NeedsCaller = false;
  size_t Asked = 0;
  // What a shorter chain has settled is not asked again.
  auto Ask = [&](const Expr &E, Selectors Path) {
    if (Asked == Known.size())
      Known.push_back(Values.number(E, Path, In));
    else if (Known[Asked].NeedsCaller)
      Known[Asked] = Values.number(E, Path, In);
    NeedsCaller |= Known[Asked].NeedsCaller;
    L.Typical |= Known[Asked].Number && Known[Asked].IsDefault;
    return Known[Asked++];
  };
  auto Read = [&](const LaunchCall::Shape &From, Launch::Shape &Into,
                  int64_t Most) {
    for (const auto &[Axis, Size] : llvm::enumerate(Into)) {
      const HostValue V = Ask(*From.Whole, From.pathTo(Axis));
      if (V.Number >= 1 && V.Number <= Most)
        Size = V.Number;
    }
  };
  Read(S.Grid, L.Grid, INT32_MAX);
  Read(S.Block, L.Block, MaxBlockThreads);

  const TypeLayout Layout(Kernel.getASTContext());
  for (unsigned I = 0;
       I < Kernel.getNumParams() && (S.Addresses || I < S.Arguments.size());
       ++I) {
    if (!S.Addresses &&
        !Kernel.getParamDecl(I)->getType()->isArithmeticType() &&
        isBorrowed(*S.Arguments[I]))
      L.Borrowed.insert(I);
    SmallVector<Selector> Path(S.Addresses != nullptr, {nullptr, I});
    unsigned Slots = 0;
    bool GoOn = true;
    forEachInteger(
        Kernel.getParamDecl(I)->getType(), 0, Path, Layout,
        [&](int64_t Offset) {
          const HostValue V =
              Ask(S.Addresses ? *S.Addresses : *S.Arguments[I], Path);
          if (V.Number)
            L.Arguments[argumentSlot(I, Offset)] = *V.Number;
          else if (V.StrideOf)
            L.Strides[argumentSlot(I, Offset)] = *V.StrideOf;
          return ++Slots < MaxSlots;
        },
        GoOn);
  }
  return NeedsCaller;
}

static bool isInTypeDispatch(SourceLocation At, const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(At);
  return At.isMacroID() &&
         Sources.getBufferData(File).substr(Offset).starts_with("AT_DISPATCH_");
}

/// Whether `double` is the first type in which \p Kernel's instantiations
/// differ. One that they share, or a later one, is that of a sum.
static bool isCaseForDouble(const FunctionDecl &Kernel) {
  const TemplateArgumentList *Given = Kernel.getTemplateSpecializationArgs();
  for (unsigned I = 0; Given && I < Given->size(); ++I)
    if (const TemplateArgument &Own = Given->get(I);
        Own.getKind() == TemplateArgument::Type &&
        llvm::any_of(Kernel.getPrimaryTemplate()->specializations(),
                     [&](const FunctionDecl *Other) {
                       return !Other->getTemplateSpecializationArgs()
                                   ->get(I)
                                   .structurallyEquals(Own);
                     }))
      return Own.getAsType()->isSpecificBuiltinType(BuiltinType::Double);
  return false;
}

static bool dispatchesDouble(const FunctionDecl &Kernel,
                             ArrayRef<HostPlace> Chain) {
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  return llvm::any_of(Chain,
                      [&](const HostPlace &P) {
                        return isInTypeDispatch(P.second->getBeginLoc(),
                                                Sources) ||
                               isInTypeDispatch(
                                   P.first->getPointOfInstantiation(), Sources);
                      }) &&
         isCaseForDouble(Kernel);
}

void LaunchFinder::resolve(const LaunchCall &S, std::vector<Place> &Chain,
                           unsigned &Budget,
                           std::map<const FunctionDecl *, Answers> Known) {
  const std::vector<HostScope> Scopes = scopesOf(Chain);
  const HostValue Named = Values.functions(*S.Kernel, Scopes.front());
  bool NeedsCaller = Named.NeedsCaller;
  Launch Common;
  Common.Chain = Chain;
  Common.Site = dyn_cast<CUDAKernelCallExpr>(Chain.front().second);
  for (const auto &[Function, Call] : Chain) {
    if (Common.Location.isInvalid() && !isInLibrary(*Function))
      Common.Location = Call->getBeginLoc();
    Common.Timed |= Timed.contains(Call) ||
                    Timed.contains(Enclosing.lookup(Function).second);
  }
  SmallVector<std::pair<const FunctionDecl *, Launch>, 1> Made;
  for (const FunctionDecl *Kernel : Named.Functions)
    if (Kernel->hasAttr<CUDAGlobalAttr>())
      NeedsCaller |=
          describe(S, *Kernel, Scopes.front(),
                   Made.emplace_back(Kernel->getCanonicalDecl(), Common).second,
                   Known[Kernel]);

  const FunctionDecl *Outermost = Chain.back().first;
  ArrayRef<Place> Next;
  if (const auto It = Callers.find(Outermost); It != Callers.end())
    Next = It->second;
  else if (const auto Lambda = Enclosing.find(Outermost);
           Lambda != Enclosing.end())
    Next = Lambda->second;
  // Until the kernel is known there is nothing to list, however many they are.
  if (NeedsCaller && !Next.empty() && Chain.size() < MaxChainLength &&
      (Next.size() <= Budget || (Made.empty() && Chain.size() <= 3))) {
    Budget -= std::min<size_t>(Budget, Next.size() - 1);
    for (const Place &Call : Next) {
      unsigned Own = MaxChains;
      Chain.push_back(Call);
      resolve(S, Chain, Made.empty() && Chain.size() <= 3 ? Own : Budget,
              Known);
      Chain.pop_back();
    }
    return;
  }
  for (auto &[Kernel, L] : Made) {
    Followed.insert_range(llvm::make_second_range(Chain));
    L.Unreachable = Kernel->isTemplateInstantiation() &&
                    llvm::any_of(Chain, [&](const Place &Call) {
                      return isUnreachable(Call);
                    });
    L.DispatchesDouble = dispatchesDouble(*Kernel, Chain);
    Found[Kernel].push_back(std::move(L));
  }
}

LaunchMap LaunchFinder::find() {
  for (const Place &Start : llvm::concat<const Place>(Launching, Wrapping)) {
    const LaunchCall S(*cast<CallExpr>(Start.second));
    std::vector<Place> Chain{Start};
    unsigned Budget = MaxChains;
    if (S.Kernel && S.Block.Whole && !Followed.contains(Start.second))
      resolve(S, Chain, Budget);
  }
  for (std::vector<Launch> &Own : llvm::make_second_range(Found))
    if (!llvm::all_of(Own, std::mem_fn(&Launch::Unreachable)))
      llvm::erase_if(Own, std::mem_fn(&Launch::Unreachable));
  return std::move(Found);
}

} // namespace warplint
