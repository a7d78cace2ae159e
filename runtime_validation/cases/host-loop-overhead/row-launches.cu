// Each launch has work for one multiprocessor, and takes microseconds.

#include "cases/HostClock.cuh"

using namespace warplint::validate;

namespace {

constexpr int Rows = 256, Columns = 512;

__global__ void flagged(const float *In, float *Out) {
  Out[threadIdx.x] = 2 * In[threadIdx.x];
}

__global__ void fixed(const float *In, float *Out) {
  const int I = blockIdx.y * Columns + threadIdx.x;
  Out[I] = 2 * In[I];
}

void eachRow(const float *In, float *Out) {
  for (int Row = 0; Row < Rows; ++Row)
    flagged<<<1, Columns>>>(In + Row * Columns, Out + Row * Columns);
}

void setUp(Bench &B) {
  const auto In = B.randomFloats(Rows * Columns);
  const auto Out = B.output<float>(Rows * Columns);
  B.flagged(flagged, byHostClock([=] { eachRow(In, Out); }));
  B.fixed(fixed,
          byHostClock([=] { fixed<<<dim3(1, Rows), Columns>>>(In, Out); }));
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-host-loop-overhead", Tier::Default,
              "a launch for each of 256 rows", "one launch", setUp);
