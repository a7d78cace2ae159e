#include "cost/Executions.h"

namespace warplint {

ExecutionCounter::ExecutionCounter(const Workload &Counts) {
  const std::vector<double> Repeats = Counts.repeats();
  for (const Stream &R : Counts.Streams) {
    const double Count = R.Count * Repeats[R.In];
    Runs[R.Target] += Count;
    for (const Access *Member : R.Members)
      Runs[Member] += Count;
  }
  for (const WideOperation &W : Counts.Wide)
    Runs[W.Written] += W.Count * Repeats[W.In];
  for (const Division &D : Counts.Divisions)
    Runs[D.Result] += D.Count * Repeats[D.In];
  Most = *llvm::max_element(Repeats);
  if (!Counts.GridAssumed &&
      llvm::none_of(Counts.Nests, std::mem_fn(&Nest::TripsAssumed)))
    Warps = Counts.Blocks * Counts.warps();
}

Executions ExecutionCounter::of(const Remedy &Change) const {
  double Count = 0;
  auto Add = [&](const auto &List) {
    for (const void *Item : List)
      Count += Runs.lookup(Item);
  };
  Add(Change.Accesses);
  Add(Change.Arrays);
  Add(Change.Expressions);
  Add(Change.Quotients);
  // One that names none of those changes the launch, and so all that runs.
  return {std::max(Count > 0 ? Count : Most, 1.0), Warps};
}

} // namespace warplint
