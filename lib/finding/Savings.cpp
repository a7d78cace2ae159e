#include "finding/Savings.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

void settleRecorded(Report &R, const std::set<SharedRecord> &Records) {
  for (const SharedRecord &From : Records)
    for (const RecordedKernel &K : From->kernels())
      R.Recorded.emplace_back().Took = {K.Name, K.Count, K.Nanoseconds,
                                        From->share(K.Nanoseconds)};
  auto Entry = [](const RecordedUse &U) {
    return std::tuple(~U.Took.Nanoseconds, llvm::StringRef(U.Took.Name));
  };
  llvm::sort(R.Recorded, [&](const RecordedUse &A, const RecordedUse &B) {
    return std::tuple(Entry(A), B.Is, A.At, A.Bound) <
           std::tuple(Entry(B), A.Is, B.At, B.Bound);
  });
  R.Recorded.erase(
      llvm::unique(R.Recorded,
                   [&](auto &A, auto &B) { return Entry(A) == Entry(B); }),
      R.Recorded.end());

  llvm::StringSet<> Stale;
  for (const RecordedUse &U : R.Recorded)
    if (U.isStale())
      Stale.insert(U.Took.Name);
  for (Finding &F : R.Findings)
    if (F.InRecord.Is != Presence::Ran && !F.InRecord.Entries.empty() &&
        llvm::none_of(F.InRecord.Entries,
                      [&](const Usage &U) { return Stale.contains(U.Name); }))
      F.InRecord = {Presence::NeverRan, {}};
}

std::vector<const RecordedUse *> heaviestWithoutFinding(const Report &R) {
  constexpr size_t Shown = 5;
  constexpr double LeastShare = 0.02;
  llvm::StringSet<> Covered;
  for (const Finding &F : R.Findings)
    for (const Finding &Part : F.parts())
      for (const Usage &U : Part.InRecord.Entries)
        Covered.insert(U.Name);
  std::vector<const RecordedUse *> Result;
  for (const RecordedUse &U : R.Recorded)
    if (Result.size() < Shown && U.Took.Share >= LeastShare && !U.isStale() &&
        !Covered.contains(U.Took.Name))
      Result.push_back(&U);
  return Result;
}

} // namespace warplint
