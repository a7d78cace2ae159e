#include "confirm/Savings.h"
#include "target/Gain.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

void addSaving(Finding &F, const Profile &P) {
  Measurement &M = *F.Measured;
  uint64_t All = 0;
  for (const auto &[Kernel, Took] : P.Times) {
    All += Took.Nanoseconds;
    if (is_contained(F.Kernels, Kernel)) {
      M.Launches += Took.Launches;
      M.KernelNs += Took.Nanoseconds;
    }
  }
  if (!M.KernelNs)
    return;
  M.Text +=
      formatv("; {0:N} {1} took {2}, {3:P0} of all kernels' time", M.Launches,
              M.Launches == 1 ? "launch" : "launches", durationText(M.KernelNs),
              static_cast<double>(M.KernelNs) / All);
  if (F.gain() <= 1 || M.Is == Verdict::Refuted || M.Is == Verdict::NotRun)
    return;
  // A gain that needs other fixes is one of the time that those leave.
  const double Share = 1 - 1 / F.gain();
  M.SavedNs =
      static_cast<uint64_t>(M.KernelNs * Share * F.Advised.Pays.Remaining);
  M.Text += formatv(", and {0} would save {1}", gainPhrase(F.gain()),
                    durationText(M.SavedNs));
}

} // namespace warplint
