#include "ast/Precision.h"
#include "ast/SourceQueries.h"
#include "checks/double-promotion/Narrow.h"
#include "checks/double-promotion/Promotions.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"

namespace warplint {
namespace {

std::string adviceFor(const Promotion &P) {
  const std::string Rest =
      "write float literals and call float functions, as in '0.1f' and 'powf'";
  return llvm::any_of(P.Powers,
                      [](const auto *Call) { return smallExponent(*Call); })
             ? "multiply in place of a small power, as in 'x * x', and "
               "otherwise " +
                   Rest
             : Rest;
}

/// Where the harness's sweeps start to show a cost.
constexpr int64_t CostlyConversions = 8;

class DoublePromotionCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  bool needsNoCaller() const override { return true; }

  void checkKernel(const KernelModel &Model) override {
    const clang::ASTContext &Context = Model.Kernel->getASTContext();
    for (const Promotion &P : findPromotions(Model)) {
      Warning W;
      W.Function = P.At.In->Function;
      W.Location = W.Identity = innermostLocation(P.At);
      W.Sites = {W.Location};
      const auto Accesses = std::max<int64_t>(P.PassAccesses, P.Compares);
      W.Basis.Minor = P.PassConversions < Accesses * CostlyConversions;
      W.Basis.BelowOption =
          P.PassConversions < Accesses * MinConversionsPerAccess;
      const std::string Literal =
          P.Literals.empty() ? "" : sourceText(*P.Literals.front(), Context);
      W.Message = formatv(
          P.Compares ? "{0} makes this comparison of floats run in double"
                     : "{0} makes this float arithmetic run in double, and the "
                       "result is a float again",
          P.Literals.empty()
              ? "the call to '" + P.Function->getNameAsString() + "'"
          : Literal.empty() ? "a double literal"
                            : "the double literal '" + Literal + "'");
      Remedy Change{Remedy::Kind::Float};
      Change.Expressions = {P.At.Node};
      W.Edit = {W.Function->getLocation(), Change.Is};
      W.advise(P.Literals.empty() ? W.Location
                                  : Context.getSourceManager().getFileLoc(
                                        P.Literals.front()->getLocation()),
               adviceFor(P) + ", or cast explicitly if double is meant",
               Change);
      W.Repair = narrow(P, written());
      report(std::move(W));
    }
  }

  const int64_t MinConversionsPerAccess = option("MinConversionsPerAccess");
};

} // namespace

WARPLINT_DEFINE_CHECK(DoublePromotionCheck)

} // namespace warplint
