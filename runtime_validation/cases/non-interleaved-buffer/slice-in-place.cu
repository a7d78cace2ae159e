// A workspace cut into a slice for each thread pays for scattered loads and
// for scattered stores.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(float *Data, int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float *Slice = Data + Thread * Length;
  for (int I = 1; I < Length; ++I)
    Slice[I] = 0.5f * (Slice[I - 1] + Slice[I]);
}

__global__ void fixed(float *Data, int Length, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float *Column = Data + Thread;
  for (int I = 1; I < Length; ++I)
    Column[I * Threads] =
        0.5f * (Column[(I - 1) * Threads] + Column[I * Threads]);
}

void setUp(Bench &B) {
  const int Length = 64;
  const int Threads = B.threads(Length * sizeof(float));
  const auto Data = B.randomFloats(Length * Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(Data, Length); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Data, Length, Threads); });
  B.expect(Side::Flagged, Data,
           [=](int I) { return smoothed(Data, I, I % Length, 1); });
  B.expect(Side::Fixed, Data,
           [=](int I) { return smoothed(Data, I, I / Threads, Threads); });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "slice worked in place", "interleaved index", setUp);
