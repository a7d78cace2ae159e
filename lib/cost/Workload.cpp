#include "cost/Workload.h"

namespace warplint {

std::vector<double> Workload::repeats() const {
  std::vector<double> Result(Nests.size(), 1);
  for (size_t N = 1; N < Nests.size(); ++N)
    Result[N] = Result[Nests[N].Parent] * Nests[N].Trips;
  return Result;
}

bool Workload::encloses(unsigned Outer, unsigned Inner) const {
  while (Inner > Outer)
    Inner = Nests[Inner].Parent;
  return Inner == Outer;
}

unsigned Workload::nestOf(const Loop *L) const {
  return !L ? 0
            : std::partition_point(Nests.begin() + 1, Nests.end(),
                                   [&](const Nest &N) {
                                     return N.Source->At.Order < L->At.Order;
                                   }) -
                  Nests.begin();
}

} // namespace warplint
