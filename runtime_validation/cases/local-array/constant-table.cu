// Without `static`, each thread first writes its own copy of the table.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

#define DIGITS                                                                 \
  "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-"

__global__ void flagged(const int *Keys, int *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const char Digits[] = DIGITS;
  Out[Thread] = Digits[Keys[Thread]];
}

__global__ void fixed(const int *Keys, int *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  static const char Digits[] = DIGITS;
  Out[Thread] = Digits[Keys[Thread]];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto Keys = B.randomInts(Threads, sizeof(DIGITS) - 1);
  const auto Out = B.output<int>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(Keys, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Keys, Out); });
  B.expect(Out, [=](int Thread) { return DIGITS[Keys.at(Thread)]; });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Default, "constant table of 64 bytes",
              "static", setUp);
