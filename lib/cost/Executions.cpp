#include "cost/Executions.h"

namespace warplint {

ExecutionCounter::ExecutionCounter(const Workload &Load) {
  const std::vector<double> Repeats = Load.repeats();
  for (const Stream &R : Load.Streams) {
    const double Count = R.Count * Repeats[R.In];
    Counts[R.Target] += Count;
    for (const Access *Member : R.Members)
      Counts[Member] += Count;
  }
  for (const WideOperation &W : Load.Wide)
    Counts[W.Written] += W.Count * Repeats[W.In];
  for (const Division &D : Load.Divisions)
    Counts[D.Result] += D.Count * Repeats[D.In];
  Most = *llvm::max_element(Repeats);
  if (!Load.GridAssumed &&
      llvm::none_of(Load.Nests, std::mem_fn(&Nest::TripsAssumed)))
    Warps = Load.Blocks * Load.warps();
}

Executions ExecutionCounter::of(const Remedy &Change) const {
  double Count = 0;
  auto Add = [&](const auto &List) {
    for (const void *Item : List)
      Count += Counts.lookup(Item);
  };
  Add(Change.Accesses);
  Add(Change.Arrays);
  Add(Change.Expressions);
  Add(Change.Quotients);
  // One that names none of those changes the launch, and so all that runs.
  return {std::max(Count > 0 ? Count : Most, 1.0), Warps};
}

} // namespace warplint
