#include "cost/Estimator.h"
#include "target/Nvcc.h"
#include "llvm/Support/FormatVariadic.h"

namespace warplint {

const Gpu &gpuOf(const WrittenCode &Unit) {
  const std::optional<unsigned> Architecture = Unit.numberIn("__CUDA_ARCH__");
  return Architecture && !Unit.numberIn(NoArchitectureMacro)
             ? gpuFor(*Architecture / 10)
             : referenceGpu();
}

Time Estimator::time(llvm::ArrayRef<const Remedy *> Changes) {
  if (Changes.empty() && AsWritten)
    return *AsWritten;
  Configuration Shaped = Config;
  for (const Remedy *Change : Changes)
    reshape(Shaped, *Change);
  Workload Counts = workloadOf(Model, Shaped);
  for (const Remedy *Change : Changes)
    apply(Counts, *Change, On);
  const Time Result = estimateTime(Counts, On);
  if (Changes.empty())
    AsWritten = Result;
  return Result;
}

bool Estimator::assumesSizes() const {
  return written().GridAssumed ||
         llvm::any_of(written().Nests, std::mem_fn(&Nest::TripsAssumed));
}

std::vector<std::string> Estimator::assumptions() {
  const Workload &Counts = written();
  std::vector<std::string> Result;
  if (Config.From->isRecorded())
    Result.emplace_back("the launches of the record");
  if (Config.From->Typical)
    Result.emplace_back(
        "the sizes that are stated as typical, or are the program's defaults");
  if (Counts.GridAssumed)
    Result.emplace_back(
        Counts.Blocks * Counts.Threads < AssumedElements / 2
            ? llvm::formatv("a grid of {0:N} threads",
                            std::llround(Counts.Blocks * Counts.Threads))
                  .str()
            : "a grid that fills the GPU, with more data than L2 holds");
  double Most = 0;
  for (const Nest &N : Counts.Nests)
    Most = std::max(Most, N.TripsAssumed ? N.Trips : 0);
  if (Most > 1)
    Result.push_back(llvm::formatv(
        "up to {0:F0} trips of a loop whose length is not known", Most));
  if (llvm::any_of(Counts.Streams, [](const Stream &R) {
        return R.Gathers && R.Each.Sectors > 1;
      }))
    Result.emplace_back("scattered lanes where an address is not known");
  if (Counts.SpillBytes > 0)
    Result.emplace_back("spills that are spread evenly over the code");
  if (Model.HasBrokenCode || !Model.ExternalCalls.empty())
    Result.emplace_back("no time for code that was not seen");
  return Result;
}

} // namespace warplint
