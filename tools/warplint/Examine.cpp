#include "tools/warplint/Examine.h"
#include "driver/LintProject.h"
#include "driver/Loading.h"
#include "support/Paths.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace warplint {

/// Deals the files out in turn, since neighbours tend to take as long.
static void keepShard(std::vector<Job> &Jobs, const Options &Given) {
  StringMap<size_t> Ranks;
  for (const Job &Unit : Jobs)
    Ranks.try_emplace(Unit.File, Ranks.size());
  erase_if(Jobs, [&](const Job &Unit) {
    return Ranks[Unit.File] % Given.Run.Shards != Given.Run.Shard - 1;
  });
  for (Job &Unit : Jobs)
    Unit.AmongAll &= Given.Run.Shards == 1;
}

Expected<Examined> examine(const Options &Given) {
  Expected<Gate> Narrower = Gate::open(Given.Gating, Given.Run);
  if (!Narrower)
    return Narrower.takeError();
  Examined Result;
  auto &[Linted, R, Hidden, Unshown, Remarks] = Result;
  if (Error Failure = loadProject(Given.Run).moveInto(Linted))
    return std::move(Failure);
  keepShard(Linted.Jobs, Given);
  if (Error Failure = lintProject(Linted.Jobs, Given.Run).moveInto(R))
    return std::move(Failure);
  for (const auto &[File, Reason] : Linted.Foreign)
    R.NotLinted.push_back({{File, 1, 1}, Reason});

  Remarks = Linted.Remarks;
  if (const size_t Count = count_if(R.Findings, [](const Finding &F) {
        return F.Filtered && !F.isHidden();
      }))
    Remarks.push_back("the header filter in .clang-tidy hides " +
                      counted(Count, "finding"));
  std::vector<Finding> Withheld;
  for (Finding &F : std::exchange(R.Findings, {})) {
    if (F.isHidden() && !F.isMasked() && !F.Filtered)
      Hidden.push_back(F);
    (F.isHidden() || F.Filtered ? Withheld : R.Findings)
        .push_back(std::move(F));
  }
  assignFingerprints(R, canonicalPath("."));
  Unshown = R.Findings;
  if (Error Failure = Narrower->apply(R, Withheld, Linted, Remarks))
    return std::move(Failure);
  StringSet<> Left;
  for (const Finding &F : R.Findings)
    Left.insert(F.Fingerprint);
  erase_if(Unshown,
           [&](const Finding &F) { return Left.contains(F.Fingerprint); });
  append_range(Unshown, Hidden);
  return Result;
}

} // namespace warplint
