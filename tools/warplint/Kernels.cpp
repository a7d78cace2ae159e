#include "tools/warplint/Kernels.h"
#include "finding/Ranking.h"
#include "finding/Savings.h"
#include "record/KernelNames.h"
#include "target/Gain.h"
#include "tools/warplint/Summary.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

static void printBestKernels(const Report &R, const Sources &Files) {
  constexpr size_t Shown = 5;
  const std::vector<RankedKernel> Best = rankKernels(R.Findings);
  if (Best.empty())
    return;
  say(Best.size() == 1 ? "the kernel that should gain most:"
                       : "the kernels that should gain most:");
  for (const auto &[I, K] : enumerate(ArrayRef(Best).take_front(Shown)))
    errs() << printable(formatv("  {0}. '{1}' {2} with {3}{4}, at {5}", I + 1,
                                K.Edits.front()->Kernel, gainPhrase(K.Gain),
                                counted(K.Edits.size(), "edit"),
                                K.SavedShare > 0
                                    ? ", saving " + shareText(K.SavedShare) +
                                          " of GPU time"
                                    : "",
                                Files.place(K.Edits.front()->At))
                            .str())
           << "\n";
}

void printKernelLists(const Report &R, const Sources &Files) {
  printBestKernels(R, Files);
  const std::vector<const RecordedUse *> Heaviest = heaviestWithoutFinding(R);
  if (!Heaviest.empty())
    say(Heaviest.size() == 1 ? "the heaviest kernel with no finding:"
                             : "the heaviest kernels with no finding:");
  for (const RecordedUse *K : Heaviest) {
    const std::string Why =
        K->Is != Presence::Ran ? "not in the linted source"
        : K->Bound.empty()     ? "for a reason that the model does not see, at "
                               : "bound by " + K->Bound + ", at ";
    errs() << printable(formatv("  '{0}' takes {1} of GPU time, {2}{3}",
                                shortKernelName(K->Took.Name),
                                shareText(K->Took.Share), Why,
                                K->At.Line ? Files.place(K->At) : "")
                            .str())
           << "\n";
  }
}

Arguments remarksOnRecord(const Report &R, const Sources &Files) {
  Arguments Lines;
  for (const RecordedUse &K : R.Recorded)
    if (K.isStale())
      Lines.push_back(formatv(
          "the record of '{0}' is stale, as its {1} changed, at {2}; record "
          "again",
          shortKernelName(K.Took.Name),
          K.Is == Presence::OtherParameters ? "parameters have" : "launch has",
          Files.place(K.At)));
  return Lines;
}

} // namespace warplint
