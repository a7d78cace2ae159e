#include "checks/wrong-stream/DefaultStream.h"
#include "ast/SourceQueries.h"
#include "host/HostCalls.h"
#include "host/LaunchCall.h"

using namespace clang;

namespace warplint {

/// Calls and copies of a stream that are followed.
constexpr unsigned MaxStreamDepth = 6;

static StringRef runtimeCallee(const CallExpr &Call) {
  return Call.getDirectCallee() ? runtimeName(*Call.getDirectCallee()) : "";
}

static std::optional<StreamWork> streamWork(const CallExpr &Call) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
  const StringRef Name = runtimeCallee(Call);
  if (Launch ? chevronArguments(*Launch).empty()
             : !llvm::is_contained(
                   {"cudaMemset", "cudaMemsetAsync", "cudaMemcpyAsync"}, Name))
    return std::nullopt;
  // In a lambda, Clang fills in the defaults as if they stood at the `<<<`.
  auto IsWritten = [&](const Expr *E) {
    return !isa<CXXDefaultArgExpr>(E) &&
           (!Launch || E->getBeginLoc() != Launch->getConfig()->getBeginLoc());
  };
  return StreamWork{
      &Call,
      (Launch ? chevronArguments(*Launch) : HostCall(Call).Arguments)
          .take_while(IsWritten),
      !Launch && Name == "cudaMemcpyAsync" ? 4U : 3U};
}

static bool isStream(QualType T) {
  const RecordDecl *Record = recordOf(T.getNonReferenceType());
  return Record &&
         llvm::is_contained({"CUstream_st", "CUDAStream", "cuda_stream_view"},
                            Record->getName());
}

static bool isTensor(const ParmVarDecl *Parameter) {
  const RecordDecl *Record =
      Parameter->getType().getNonReferenceType()->getAsRecordDecl();
  return Record && Record->getName() == "Tensor" &&
         Record->getQualifiedNameAsString() == "at::Tensor";
}

static bool isNullStream(const Expr &Stream) {
  const Expr &E = *Stream.IgnoreParenCasts();
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E);
  return Default ? isNullStream(*Default->getExpr())
                 : isa<CXXNullPtrLiteralExpr, GNUNullExpr>(E) ||
                       (isa<IntegerLiteral>(E) &&
                        cast<IntegerLiteral>(E).getValue().isZero());
}

/// The variable or member that \p Whole is, or is an element of.
static const ValueDecl *holderOf(const Expr &Whole) {
  const Expr *E = Whole.IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  if (const auto *Element = dyn_cast<CXXOperatorCallExpr>(E))
    return holderOf(*Element->getArg(0));
  return isa<ArraySubscriptExpr, UnaryOperator, BinaryOperator>(E)
             ? holderOf(*cast<Expr>(*E->child_begin()))
             : nullptr;
}

DefaultStreams::DefaultStreams(ArrayRef<const FunctionDecl *> Hosts) {
  auto Visit = [&](const Stmt &S) {
    const HostCall Call(S);
    if (!Call.Callee || Call.Arguments.empty())
      return;
    if (runtimeName(*Call.Callee).starts_with("cudaStreamCreate"))
      Created.try_emplace(holderOf(*Call.Arguments[0]), true).first->second &=
          Call.Arguments.size() == 1 ||
          integerConstant(*Call.Arguments[1], Call.Callee->getASTContext()) ==
              0;
    else if (const FunctionDecl *Body = Call.Callee->getDefinition())
      for (const auto &[Parameter, Argument] :
           llvm::zip(Body->parameters(), Call.Arguments))
        if (isStream(Parameter->getType()))
          Given[Parameter].push_back(Argument);
  };
  for (const FunctionDecl *Function : Hosts)
    if (Function->getBody())
      forEachNode(*Function->getBody(), Visit);
}

bool DefaultStreams::isBlocking(const Expr &Stream, unsigned Depth) const {
  const ValueDecl *Holder = holderOf(Stream);
  return isNullStream(Stream) || (Holder && isBlocking(*Holder, Depth));
}

bool DefaultStreams::isBlocking(const ValueDecl &Holder, unsigned Depth) const {
  if (const auto It = Created.find(&Holder); It != Created.end())
    return It->second;
  auto Blocks = [&](const Expr *E) {
    return E && (Depth == MaxStreamDepth || isBlocking(*E, Depth + 1));
  };
  if (const auto It = Given.find(&Holder); It != Given.end())
    return llvm::all_of(It->second, Blocks);
  // Nobody gives a function a global stream: that is the program's own.
  const auto *Variable = dyn_cast<VarDecl>(&Holder);
  return Variable && !isa<ParmVarDecl>(Variable) &&
         (!Variable->hasLocalStorage() || !Variable->getInit() ||
          Blocks(Variable->getInit()));
}

bool DefaultStreams::orders(const CallExpr &Call, bool After, unsigned Depth) {
  const StringRef Name = runtimeCallee(Call);
  if (Name == "cudaStreamSynchronize")
    return !After || Call.getNumArgs() != 1 || isNullStream(*Call.getArg(0));
  if (Name.contains_insensitive("synchronize") ||
      Name.starts_with("cudaEventRecord") || Name == "cudaStreamWaitEvent")
    return true;
  const FunctionDecl *Body = nullptr;
  if (Depth == MaxStreamDepth || !Call.getDirectCallee() ||
      !Call.getDirectCallee()->getBody(Body) || isInLibrary(*Body) ||
      !isCompiledForHost(*Body))
    return false;
  if (const auto [It, New] = Ordering.try_emplace({Body, After}); !New)
    return It->second;
  bool Found = false;
  forEachNode(*Body->getBody(), [&](const Stmt &S) {
    Found = Found ||
            (isa<CallExpr>(S) && orders(cast<CallExpr>(S), After, Depth + 1));
  });
  return Ordering[{Body, After}] = Found;
}

static bool shareBuffer(const CallExpr &A, const CallExpr &B) {
  return llvm::any_of(A.arguments(), [&](const Expr *X) {
    return X->getType()->isPointerType() && holderOf(*X) &&
           llvm::any_of(B.arguments(), [&](const Expr *Y) {
             return holderOf(*X) == holderOf(*Y);
           });
  });
}

bool DefaultStreams::findStream(const FunctionDecl &Function,
                                ArrayRef<StreamWork> All,
                                StrayWork &Found) const {
  for (const ParmVarDecl *Parameter : Function.parameters())
    if (isStream(Parameter->getType())) {
      Found.Parameter = Parameter;
      return Parameter->getIdentifier() && !isBlocking(*Parameter);
    }
  if (llvm::any_of(Function.parameters(), isTensor))
    return true;
  // Work on other buffers may be meant to overlap.
  for (const StreamWork &Other : All)
    if (Other.stream() && !isBlocking(*Other.stream()) &&
        !isa<IntegerLiteral>(Other.stream()->IgnoreParenCasts())) {
      std::vector<StreamWork> Related;
      llvm::copy_if(Found.Work, std::back_inserter(Related),
                    [&](const StreamWork &Own) {
                      return shareBuffer(*Own.Call, *Other.Call);
                    });
      if (Related.empty())
        continue;
      Found.Work = std::move(Related);
      Found.Used = Other.stream();
      return true;
    }
  return false;
}

/// Whether some branch of \p Body depends on which stream there is.
static bool testsStream(const Stmt &Body) {
  bool Found = false;
  forEachNode(Body, [&](const Stmt &S) {
    const auto *Cast = dyn_cast<CastExpr>(&S);
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    if (Cast && Cast->getCastKind() == CK_PointerToBoolean)
      Found |= isStream(Cast->getSubExpr()->getType());
    else if (Binary && Binary->isEqualityOp())
      Found |= isStream(Binary->getLHS()->getType());
  });
  return Found;
}

std::optional<StrayWork> DefaultStreams::strayIn(const FunctionDecl &Function) {
  std::vector<const CallExpr *> Calls;
  std::vector<StreamWork> All;
  StrayWork Found;
  forEachNode(*Function.getBody(), [&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    if (!Call)
      return;
    Calls.push_back(Call);
    if (const std::optional<StreamWork> Work = streamWork(*Call);
        Work && !Work->Arguments.empty()) {
      All.push_back(*Work);
      if (!Work->stream() || isNullStream(*Work->stream()))
        Found.Work.push_back(*Work);
    }
  });
  if (Found.Work.empty() || !findStream(Function, All, Found) ||
      testsStream(*Function.getBody()))
    return std::nullopt;

  bool After = false;
  for (const CallExpr *Call : Calls) {
    if (orders(*Call, After))
      return std::nullopt;
    After |= Call == Found.Work.back().Call;
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && !streamWork(*Call) &&
        (runtimeCallee(*Call).starts_with("cudaMem") ||
         StringRef(Callee->getQualifiedNameAsString()).starts_with("thrust::")))
      Found.Follower = Call;
  }
  return Found;
}

} // namespace warplint
