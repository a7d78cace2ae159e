#include "host/Launches.h"
#include "ast/SourceQueries.h"
#include "host/HostValues.h"
#include "target/Gpu.h"

using namespace clang;

namespace warplint {

static bool isTimer(const FunctionDecl *Callee) {
  if (!Callee || !Callee->getIdentifier())
    return false;
  const StringRef Name = Callee->getName();
  return Name.contains_insensitive("timer") || Name == "cudaEventRecord" ||
         isHostClock(*Callee);
}

static const FunctionDecl *kernelNamedBy(const Expr &E, HostValues &Values) {
  const auto *Name = dyn_cast<DeclRefExpr>(Values.origin(E));
  return Name && Name->getDecl()->hasAttr<CUDAGlobalAttr>()
             ? Name->getDecl()->getAsFunction()
             : nullptr;
}

static bool mayBeKernel(const Expr *E) {
  const QualType T = E->IgnoreParenCasts()->getType();
  return !T.isNull() && (T->isFunctionType() || T->isFunctionPointerType());
}

static bool isDim3(const Expr *E) {
  const RecordDecl *Record =
      E->getType().isNull() ? nullptr : E->getType()->getAsRecordDecl();
  return Record && Record->getName() == "dim3";
}

/// The second dim3 among \p Arguments or among those that one was built from,
/// or the `blockDim` of a cudaLaunchConfig_t.
static const Expr *blockAmong(ArrayRef<const Expr *> Arguments,
                              const FunctionDecl *Callee, HostValues &Values,
                              bool Nested = false) {
  unsigned Seen = 0;
  for (const auto &[I, Argument] : llvm::enumerate(Arguments)) {
    if (!Argument || !isDim3(Argument) || ++Seen < 2)
      continue;
    const bool IsGrid =
        Callee && I < Callee->getNumParams() &&
        Callee->getParamDecl(I)->getName().contains_insensitive("grid");
    return IsGrid ? nullptr : Argument;
  }
  for (const Expr *Argument : Nested ? ArrayRef<const Expr *>() : Arguments) {
    const Expr *Block = Values.field(*Argument, "blockDim");
    const Expr *Origin = Values.origin(*Argument);
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Origin);
        Construct && !Block)
      Block = blockAmong({Construct->getArgs(), Construct->getNumArgs()},
                         Construct->getConstructor(), Values, true);
    if (const auto *List = dyn_cast<InitListExpr>(Origin); List && !Block)
      Block = blockAmong(List->inits(), nullptr, Values, true);
    if (Block)
      return Block;
  }
  return nullptr;
}

/// Returns the kernel that \p Call launches, if it does.
static const FunctionDecl *describe(const CallExpr &Call, HostValues &Values,
                                    Launch &L) {
  const ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  const FunctionDecl *Kernel = nullptr;
  const Expr *Block = nullptr;
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call)) {
    Kernel = kernelNamedBy(*Call.getCallee(), Values);
    if (Chevrons->getConfig() && Chevrons->getConfig()->getNumArgs() > 1)
      Block = Chevrons->getConfig()->getArg(1);
    for (const Expr *Argument : Arguments)
      L.Arguments.push_back(Argument->getType()->isIntegralOrEnumerationType()
                                ? Values.integer(*Argument)
                                : std::nullopt);
  } else {
    Kernel = kernelNamedBy(**llvm::find_if(Arguments, mayBeKernel), Values);
    Block = Kernel ? blockAmong(Arguments, Call.getDirectCallee(), Values)
                   : nullptr;
  }
  if (!Block)
    return nullptr;
  L.Location = Call.getBeginLoc();
  for (int Axis = 0; Axis < 3; ++Axis)
    if (const HostValues::Number N = Values.axis(*Block, Axis);
        N >= 1 && N <= MaxBlockThreads)
      L.Block[Axis] = N;
  return Kernel;
}

void findLaunches(const FunctionDecl &Host, LaunchMap &Launches) {
  if (!Host.getBody())
    return;
  SmallVector<std::pair<const CallExpr *, unsigned>> Calls;
  unsigned Timers = 0;
  forEachNode(*Host.getBody(), [&](const Stmt &S) {
    if (const auto *Call = dyn_cast<CallExpr>(&S)) {
      if (isa<CUDAKernelCallExpr>(Call) ||
          llvm::any_of(Call->arguments(), mayBeKernel))
        Calls.emplace_back(Call, Timers);
      Timers += isTimer(Call->getDirectCallee());
    }
  });
  if (Calls.empty())
    return;

  HostValues Values(Host);
  for (const auto &[Call, TimersBefore] : Calls) {
    Launch L;
    L.Timed = TimersBefore > 0 && TimersBefore < Timers;
    if (const FunctionDecl *Kernel = describe(*Call, Values, L))
      Launches[Kernel->getCanonicalDecl()].push_back(std::move(L));
  }
}

} // namespace warplint
