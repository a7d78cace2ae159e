#include "checks/invalid-launch/Limits.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "ast/TypeLayout.h"
#include "host/HostCalls.h"
#include "target/Gpu.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

static std::optional<Breach> breachOfSides(const Launch::Shape &Sides,
                                           StringRef Name,
                                           std::array<int64_t, 3> Most,
                                           StringRef Advice) {
  for (const auto &[Side, Axis, Limit] :
       llvm::zip(Sides, StringRef("xyz"), Most)) {
    if (Side == 0)
      return Breach{llvm::formatv("{0}.{1} is 0", Name, Axis),
                    "round the division up, or skip an empty launch",
                    {0}};
    if (Side > Limit)
      return Breach{llvm::formatv("{0}.{1} is {2:N}, and the most is {3:N}",
                                  Name, Axis, Side.value_or(0), Limit),
                    Advice.str(),
                    {Side.value_or(0)}};
  }
  return std::nullopt;
}

static std::optional<Breach> breachOfBlock(const Launch::Shape &Block,
                                           const FunctionDecl &Kernel) {
  constexpr StringRef Advice = "use smaller blocks, and more of them";
  if (auto Found = breachOfSides(
          Block, "blockDim", {MaxBlockThreads, MaxBlockThreads, MaxBlockDimZ},
          Advice))
    return Found;
  int64_t Threads = 1;
  for (const std::optional<int64_t> Side : Block)
    Threads *= std::max<int64_t>(Side.value_or(1), 1);
  if (Threads > MaxBlockThreads)
    return Breach{
        llvm::formatv("its blocks have {0:N} threads, and the most is {1:N}",
                      Threads, MaxBlockThreads),
        Advice.str(),
        {Threads}};
  const auto *Bounds =
      Kernel.getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  const int64_t Most =
      Bounds ? integerConstant(*Bounds->getMaxThreads(), Kernel.getASTContext())
                   .value_or(0)
             : 0;
  if (Most <= 0 || Threads <= Most)
    return std::nullopt;
  return Breach{llvm::formatv("its blocks have {0:N} threads, and its "
                              "__launch_bounds__ allow {1:N}",
                              Threads, Most),
                "raise the kernel's __launch_bounds__, or use smaller blocks",
                {Threads}};
}

/// Of the arrays at the top of the kernel's own body, which are surely there.
static int64_t staticSharedBytes(const FunctionDecl &Kernel) {
  int64_t Bytes = 0;
  const TypeLayout Layout(Kernel.getASTContext());
  if (const Stmt *Body = Kernel.getBody())
    for (const Stmt *S : Body->children())
      if (const auto *Declarations = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && isSharedVariable(*Variable) && Variable->isUsed())
            Bytes += Layout.sizeOf(Variable->getType());
  return Bytes;
}

void LaunchLimits::findRequests() {
  llvm::DenseSet<const Expr *> Launched;
  llvm::DenseSet<const Decl *> Passed;
  bool AsksForAny = false;
  auto KernelIn = [](const Expr &E) -> const Decl * {
    const auto *Name = dyn_cast<DeclRefExpr>(E.IgnoreParenCasts());
    return Name && isa<FunctionDecl>(Name->getDecl())
               ? Name->getDecl()->getCanonicalDecl()
               : nullptr;
  };
  auto Visit = [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
        Name && !Launched.contains(Name))
      Passed.insert(KernelIn(*Name));
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&S))
      Launched.insert(Launch->getCallee()->IgnoreParenCasts());
    const HostCall Call(S);
    if (!Call.Callee || Call.Arguments.empty())
      return;
    const StringRef Name = runtimeName(*Call.Callee);
    if (Name.ends_with("FuncSetAttribute") || Name == "cuKernelSetAttribute") {
      AsksForAny |= !KernelIn(*Call.Arguments.front());
      Asked->insert(KernelIn(*Call.Arguments.front()));
    } else if (!Name.starts_with("cuda") &&
               (isInLibrary(*Call.Callee) || !Call.Callee->isDefined())) {
      // What this does with a kernel is not seen.
      AsksForAny |= llvm::any_of(Call.Arguments, mayBeKernel) &&
                    !isStandard(*Call.Callee);
    }
  };
  Asked.emplace();
  for (const FunctionDecl *Function : Hosts)
    if (Function->getBody())
      forEachNode(*Function->getBody(), Visit);
  if (AsksForAny)
    Asked->insert_range(Passed);
}

bool LaunchLimits::mayHaveOptedIn(const FunctionDecl &Kernel) {
  if (!Asked)
    findRequests();
  // Another unit may ask for one that a header declares.
  return Asked->contains(Kernel.getCanonicalDecl()) || !Kernel.isDefined() ||
         (Kernel.isExternallyVisible() &&
          !Kernel.getASTContext().getSourceManager().isInMainFile(
              Kernel.getCanonicalDecl()->getLocation()));
}

std::optional<Breach> LaunchLimits::breachBy(LaunchContext &Host,
                                             const FunctionDecl &Kernel) {
  if (auto Found = breachOfBlock(Host.block(), Kernel))
    return Found;
  if (auto Found = breachOfSides(
          Host.grid(), "gridDim", {INT32_MAX, MaxGridDimY, MaxGridDimY},
          "put the long side on x, or let each block loop over several"))
    return Found;
  const int64_t Dynamic = Host.sharedBytes().value_or(0);
  if (Dynamic <= 0)
    return std::nullopt;
  const int64_t Bytes = Dynamic + staticSharedBytes(Kernel);
  if (Bytes <= MaxStaticSharedBytes || mayHaveOptedIn(Kernel))
    return std::nullopt;
  return Breach{
      llvm::formatv("it needs {0:N} bytes of shared memory, and the "
                    "most is {1:N} unless more are asked for",
                    Bytes, MaxStaticSharedBytes),
      llvm::formatv("first call cudaFuncSetAttribute({0}, "
                    "cudaFuncAttributeMaxDynamicSharedMemorySize, {1})",
                    nameWithArguments(Kernel), Dynamic),
      {Dynamic, Bytes}};
}

} // namespace warplint
