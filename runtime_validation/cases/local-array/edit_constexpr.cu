// Every thread fills the same table, and reads two entries.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const int *Keys, int *Out) {
  int Steps[96];
  for (int I = 0; I < 96; ++I)
    Steps[I] = I * I / 7;
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = Steps[Keys[Thread]] + Steps[Keys[Thread] + 1];
}

void launchFlagged(const int *Keys, int *Out, int Threads) {
  flagged<<<Threads / 256, 256>>>(Keys, Out);
}

// Fixed:
__global__ void fixed(const int *Keys, int *Out) {
  struct Table {
    int at[96];
  };
  static constexpr Table Steps_table = [] {
    Table table = {};
    for (int I = 0; I < 96; ++I)
      table.at[I] = I * I / 7;
    return table;
  }();
  const auto &Steps = Steps_table.at;
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = Steps[Keys[Thread]] + Steps[Keys[Thread] + 1];
}

void launchFixed(const int *Keys, int *Out, int Threads) {
  fixed<<<Threads / 256, 256>>>(Keys, Out);
}

// End.

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto Keys = B.randomInts(Threads, 95);
  const auto Out = B.output<int>(Threads);
  B.flagged(flagged, [=] { launchFlagged(Keys, Out, Threads); });
  B.fixed(fixed, [=] { launchFixed(Keys, Out, Threads); });
  B.expect(Out, [=](int Thread) {
    const int Key = Keys.at(Thread);
    return Key * Key / 7 + (Key + 1) * (Key + 1) / 7;
  });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Default, "table that a loop fills",
              "warplint's static constexpr", setUp);
