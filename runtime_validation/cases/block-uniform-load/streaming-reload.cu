// The gain is loaded again after each store, but it comes from the cache while
// the loop waits for memory anyway.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *Gains, const float *In, float *Out,
                        int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Row = 0; Row < Rows; ++Row)
    Out[Row * Threads + Thread] =
        In[Row * Threads + Thread] * Gains[blockIdx.x];
}

__global__ void fixed(const float *Gains, const float *In, float *Out, int Rows,
                      int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Gain = Gains[blockIdx.x];
  for (int Row = 0; Row < Rows; ++Row)
    Out[Row * Threads + Thread] = In[Row * Threads + Thread] * Gain;
}

void setUp(Bench &B) {
  const int Rows = 32;
  const int Threads = B.threads(2 * Rows * sizeof(float));
  const auto Gains = B.randomFloats(Threads / 256);
  const auto In = B.randomFloats(Rows * Threads);
  const auto Out = B.output<float>(Rows * Threads);
  B.flagged(flagged, [=] {
    flagged<<<Threads / 256, 256>>>(Gains, In, Out, Rows, Threads);
  });
  B.fixed(fixed, [=] {
    fixed<<<Threads / 256, 256>>>(Gains, In, Out, Rows, Threads);
  });
  B.expect(Out, [=](int I) { return In.at(I) * Gains.at(I % Threads / 256); });
}

} // namespace

WARPLINT_CASE("cuda-block-uniform-load", Tier::Pedantic,
              "reload in a streaming loop", "hoist the load", setUp);
