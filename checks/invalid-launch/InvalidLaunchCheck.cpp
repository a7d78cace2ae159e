#include "ast/SourceQueries.h"
#include "checks/invalid-launch/Limits.h"
#include "engine/KernelCheck.h"
#include "interpret/TranslationUnit.h"

using namespace clang;

namespace warplint {
namespace {

class InvalidLaunchCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkLaunches(const TranslationUnit &Source,
                     const ParseLog &Log) override {
    HostValues Values;
    LaunchLimits Limits(Source.hostFunctions());
    for (const auto &[Kernel, Launches] : Source.launches())
      for (const Launch &L : Launches) {
        if (L.Chain.empty() || L.Location.isInvalid())
          continue;
        LaunchContext Host(L, Values);
        const std::optional<Breach> Found = Limits.breachBy(Host, *Kernel);
        if (Found && Host.mayHappen(Log) &&
            llvm::none_of(Found->Numbers,
                          [&](int64_t N) { return Host.isTested(N); }))
          report(describe(*Found, L, *Kernel));
      }
  }

  static Warning describe(const Breach &Found, const Launch &L,
                          const FunctionDecl &Kernel) {
    const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
    Warning W;
    W.Kernel = &Kernel;
    W.Subject = Kernel.getNameAsString();
    W.Location = W.Identity = Sources.getFileLoc(L.Location);
    W.Sites = {W.Location};
    W.Message = "this launch fails: " + Found.Problem;
    for (const auto &[Function, Call] : L.Chain)
      if (!W.Function && !isInLibrary(*Function))
        W.Function = Function;
      else if (W.Function && !isa<LambdaExpr>(Call))
        W.note(Sources.getFileLoc(Call->getBeginLoc()),
               "with the values from this call");
    W.note(W.Location, Found.Advice);
    return W;
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(InvalidLaunchCheck)

} // namespace warplint
