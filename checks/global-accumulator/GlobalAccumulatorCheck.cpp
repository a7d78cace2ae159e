#include "checks/common/KernelCheck.h"
#include "checks/common/Wording.h"
#include "checks/global-accumulator/Accumulators.h"
#include "model/Source.h"

namespace warplint {
namespace {

class GlobalAccumulatorCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const Accumulator &A : findAccumulators(Model)) {
      Warning W = aboutBuffer(*A.Store);
      W.InLoop = A.InLoop;
      W.Pedantic = A.InLoop->MaxTrips.value_or(MinTrips) < MinTrips;
      W.Message = formatv("each thread stores its element of {0} to global "
                          "memory on every iteration",
                          bufferName(W));
      W.note(innermostLocation(A.Aliasing->At),
             "this load may read that element, so the compiler cannot keep it "
             "in a register");
      W.note(innermostLocation(A.InLoop->At),
             "if it does not, accumulate in a local variable, and store that "
             "after this loop");
      report(std::move(W));
    }
  }

  const int64_t MinTrips = option("MinTrips", 3);
};

} // namespace

WARPLINT_DEFINE_CHECK(GlobalAccumulatorCheck)

} // namespace warplint
