#include "checks/host-loop-overhead/Overheads.h"
#include "ast/SourceQueries.h"
#include "target/HostCosts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warplint {

namespace {

struct Resource {
  llvm::Regex Make, Destroy;
  llvm::StringLiteral What;
  double Nanoseconds;
};

/// The first is device memory.
ArrayRef<Resource> resources() {
  static const Resource All[] = {
      {llvm::Regex("^cudaMalloc(Managed|Pitch)?$"), llvm::Regex("^cudaFree$"),
       "device memory", host_ns::DeviceMemory},
      {llvm::Regex("^cuda(MallocHost|HostAlloc)$"),
       llvm::Regex("^cudaFreeHost$"), "pinned memory", host_ns::PinnedMemory},
      {llvm::Regex("^cudaStreamCreate"), llvm::Regex("^cudaStreamDestroy$"),
       "stream", host_ns::Stream},
      {llvm::Regex(
           "^(cublas|cudnn|cusolverDn|cusparse)Create(_v2)?$|^cufftPlan"),
       llvm::Regex("^cu[a-zA-Z]+Destroy(_v2)?$"), "library handle",
       host_ns::Handle}};
  return All;
}

} // namespace

static bool isDeviceVector(const VarDecl &Variable) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Variable.getType()->getAsCXXRecordDecl());
  return Class && Class->getName() == "device_vector" && isInLibrary(*Class) &&
         Class->getTemplateArgs().size() == 2 &&
         StringRef(Class->getTemplateArgs()[1].getAsType().getAsString())
             .contains("device_allocator");
}

SmallVector<Temporary, 2> findTemporaries(const HostLoop &L) {
  SmallVector<Temporary, 2> Result;
  // Each device needs its own.
  if (llvm::any_of(L.Calls, [](const CallExpr *Call) {
        return calleeName(*Call) == "cudaSetDevice";
      }))
    return Result;
  auto Varies = [&](const Expr *E) {
    return !isa<CXXDefaultArgExpr>(E) && E->getType()->isArithmeticType() &&
           L.varies(*E);
  };
  for (const auto &[I, Make] : llvm::enumerate(L.Calls))
    for (const Resource &Kind : resources()) {
      if (!Make->getNumArgs() || L.Irregular.contains(Make) ||
          !Kind.Make.match(calleeName(*Make)) ||
          llvm::any_of(Make->arguments(), Varies))
        continue;
      const ValueDecl *Name = baseOf(*Make->getArg(0));
      const auto Later = llvm::drop_begin(L.Calls, I + 1);
      const auto *Destroy = llvm::find_if(Later, [&](const CallExpr *Call) {
        return Name && Call->getNumArgs() && !L.Irregular.contains(Call) &&
               baseOf(*Call->getArg(0)) == Name &&
               !L.followsCounter(*Call->getArg(0)) &&
               Kind.Destroy.match(calleeName(*Call));
      });
      if (Destroy != Later.end())
        Result.push_back({Name,
                          Make->getBeginLoc(),
                          (*Destroy)->getBeginLoc(),
                          Kind.What,
                          Kind.Nanoseconds,
                          {Make, *Destroy}});
    }
  for (const VarDecl *Variable : L.Variables)
    if (const auto *Made = isDeviceVector(*Variable) && Variable->getInit()
                               ? dyn_cast<CXXConstructExpr>(
                                     Variable->getInit()->IgnoreImplicit())
                               : nullptr;
        Made && Made->getNumArgs() &&
        Made->getArg(0)->getType()->isIntegerType() && !Varies(Made->getArg(0)))
      Result.push_back({Variable, Variable->getLocation(), L.Node.getEndLoc(),
                        resources()[0].What, resources()[0].Nanoseconds});
  return Result;
}

/// Whether \p Address is `p + i` or `&p[i]`, give or take what does not change.
static bool stepsByOne(const Expr &Address, const HostLoop &L) {
  const Expr *E = Address.IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return stepsByOne(*Unary->getSubExpr(), L);
  const auto *Sum = dyn_cast<BinaryOperator>(E);
  const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
  if (!Element && !(Sum && Sum->getOpcode() == BO_Add))
    return isa<DeclRefExpr>(E) && baseOf(*E) == L.Counter;
  const Expr &A = Element ? *Element->getBase() : *Sum->getLHS(),
             &B = Element ? *Element->getIdx() : *Sum->getRHS();
  return L.varies(A) ? !L.varies(B) && !Element && stepsByOne(A, L)
                     : stepsByOne(B, L);
}

SmallVector<const CallExpr *, 2> findElementCopies(const HostLoop &L) {
  constexpr int64_t MaxElementBytes = 256;
  if (!L.Counter || L.DoesMore || !L.Launches.empty() || !L.Helpers.empty())
    return {};
  for (const CallExpr *Call : L.Calls) {
    if (!llvm::is_contained({"cudaMemcpy", "cudaMemcpyAsync"},
                            calleeName(*Call)) ||
        Call->getNumArgs() < 4 || L.Irregular.contains(Call) ||
        integerConstant(*Call->getArg(2), L.Function.getASTContext())
                .value_or(INT64_MAX) > MaxElementBytes)
      return {};
    const ValueDecl *Direction = baseOf(*Call->getArg(3));
    const StringRef Name =
        Direction && Direction->getIdentifier() ? Direction->getName() : "";
    if ((!Name.ends_with("ToHost") && !stepsByOne(*Call->getArg(0), L)) ||
        (!Name.contains("HostTo") && !stepsByOne(*Call->getArg(1), L)))
      return {};
  }
  return {L.Calls.begin(), L.Calls.end()};
}

const CUDAKernelCallExpr *findRowLaunch(const HostLoop &L) {
  if (!L.Counter || L.DoesMore || L.Launches.size() != 1 ||
      !L.Helpers.empty() || llvm::any_of(L.Calls, [](const CallExpr *Call) {
        return !calleeName(*Call).ends_with("Synchronize");
      }))
    return nullptr;
  const CUDAKernelCallExpr *Launch = L.Launches.front();
  auto Follows = [&](const Expr *E) { return L.followsCounter(*E); };
  // Another stream or grid for each is no plain row.
  return !L.Irregular.contains(Launch) && Launch->getConfig() &&
                 llvm::none_of(Launch->getConfig()->arguments(), Follows) &&
                 llvm::any_of(Launch->arguments(), Follows) &&
                 llvm::none_of(
                     Launch->arguments(),
                     [&](const Expr *E) { return L.varies(*E) && !Follows(E); })
             ? Launch
             : nullptr;
}

bool launchesAreIndependent(const HostLoop &L, const KernelModel &Kernel) {
  const CUDAKernelCallExpr &Launch = *L.Launches.front();
  auto Given = [&](const Value *V) {
    return V->is(Op::Argument) && parameterOf(V->Imm) < Launch.getNumArgs()
               ? Launch.getArg(parameterOf(V->Imm))
               : nullptr;
  };
  auto ArgumentFor = [&](const Access &A) -> const Expr * {
    for (const auto &[Parameter, Argument] :
         llvm::zip(Kernel.Kernel->parameters(), Launch.arguments()))
      if (Parameter->getType()->isPointerType() &&
          Parameter->getName() == A.Target->Name)
        return Argument;
    return nullptr;
  };
  auto IsGlobal = [&](const Access &A) {
    return Kernel.isLive(A) && (!A.Target || A.isIn(Space::Global));
  };
  bool Stores = false;
  for (const Access &Store :
       llvm::make_filter_range(Kernel.Accesses, IsGlobal)) {
    const Expr *Buffer = Store.Target ? ArgumentFor(Store) : nullptr;
    if (!Buffer && (!Store.Target || !Store.isLoad()))
      return false;
    if (Store.isLoad())
      continue;
    // A remainder or a choice of the counter comes round again, as in
    // ping-pong.
    auto Advances = [&](const Expr *E) {
      bool Plain = E && L.followsCounter(*E);
      if (Plain)
        forEachNode(*E, [&](const Stmt &S) {
          const auto *Binary = dyn_cast<BinaryOperator>(&S);
          Plain &= !isa<ConditionalOperator>(S) &&
                   (!Binary || Binary->isAdditiveOp() ||
                    Binary->getOpcode() == BO_Mul);
        });
      return Plain;
    };
    bool Moves = Advances(Buffer);
    walk(Store.Address, [&](const Value *V) {
      Moves |= Advances(Given(V));
      return V->is(Op::Add) || V->is(Op::Sub) || V->is(Op::Mul);
    });
    if (!Moves)
      return false;
    for (const Access &Other :
         llvm::make_filter_range(Kernel.Accesses, IsGlobal)) {
      const Expr *Own = Other.Target ? ArgumentFor(Other) : nullptr;
      if (Other.Target == Store.Target ? Other.Address != Store.Address
                                       : Own && baseOf(*Own) == baseOf(*Buffer))
        return false;
    }
    Stores = true;
  }
  return Stores;
}

} // namespace warplint
