// Behind an mdspan, interleaving is a change of layout, and the indexing stays
// as it was.

#include "cases/Reference.cuh"

#include <cuda/std/mdspan>

using namespace warplint::validate;

namespace {

using Shape = cuda::std::dextents<int, 2>;

__global__ void flagged(float *Data, int Length, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const cuda::std::mdspan<float, Shape, cuda::std::layout_right> View(
      Data, Threads, Length);
  for (int I = 1; I < Length; ++I)
    View(Thread, I) = 0.5f * (View(Thread, I - 1) + View(Thread, I));
}

__global__ void fixed(float *Data, int Length, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const cuda::std::mdspan<float, Shape, cuda::std::layout_left> View(
      Data, Threads, Length);
  for (int I = 1; I < Length; ++I)
    View(Thread, I) = 0.5f * (View(Thread, I - 1) + View(Thread, I));
}

void setUp(Bench &B) {
  const int Length = 64;
  const int Threads = B.threads(Length * sizeof(float));
  const auto Data = B.randomFloats(Length * Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(Data, Length, Threads); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Data, Length, Threads); });
  B.expect(Side::Flagged, Data,
           [=](int I) { return smoothed(Data, I, I % Length, 1); });
  B.expect(Side::Fixed, Data,
           [=](int I) { return smoothed(Data, I, I / Threads, Threads); });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "mdspan, layout_right", "mdspan, layout_left", setUp);
