// Few long rows, each of which one thread sums.

#include "cases/Reference.cuh"
#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < 8192; ++I)
    Sum += In[Thread * 8192 + I];
  Out[Thread] = Sum;
}

void launchFlagged(const float *In, float *Out) {
  flagged<<<32, 256>>>(In, Out);
}

// Fixed:
__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  float Sum = 0;
  const int lane = threadIdx.x % 32;
  for (int I = lane; I < 8192; I += 32)
    Sum += In[Thread * 8192 + I];
  for (int offset = 16; offset > 0; offset /= 2) {
    Sum += __shfl_down_sync(0xffffffff, Sum, offset);
  }
  if (lane != 0)
    return;
  Out[Thread] = Sum;
}

void launchFixed(const float *In, float *Out) {
  fixed<<<32 * 32, 256>>>(In, Out);
}

// End.

void setUp(Bench &B) {
  const auto In = B.randomFloats(8192 * 8192);
  const auto Out = B.output<float>(8192);
  B.flagged(flagged, [=] { launchFlagged(In, Out); });
  B.fixed(fixed, [=] { launchFixed(In, Out); });
  B.expect(Out, [=](int Row) { return sum(In, Row * 8192, 8192, 1); });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "8,192 rows of 8,192, summed", "warplint's warp for each row",
              setUp);
