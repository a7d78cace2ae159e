// A recurrence along a row whose length and alignment are not known.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out, int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Level = 0;
  for (int I = 0; I < Length; ++I)
    Level = 0.5f * Level + In[Thread * Length + I];
  Out[Thread] = Level;
}

void launchFlagged(const float *In, float *Out, int Rows, int Length) {
  flagged<<<Rows / 256, 256>>>(In, Out, Length);
}

// Fixed:
__global__ void fixed(const float *In, float *Out, int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Level = 0;
  int I_next = 0;
  if (I_next < Length && Length % 4 == 0 &&
      reinterpret_cast<size_t>(&In[Thread * Length + I_next]) % 16 == 0) {
    struct alignas(16) Pack {
      float at[4];
    };
    for (; I_next + 4 <= Length; I_next += 4) {
      Pack In_pack =
          *reinterpret_cast<const Pack *>(&In[Thread * Length + I_next]);
#pragma unroll
      for (int part = 0; part < 4; ++part) {
        Level = 0.5f * Level + In_pack.at[part];
      }
    }
  }
  for (int I = I_next; I < Length; ++I)
    Level = 0.5f * Level + In[Thread * Length + I];
  Out[Thread] = Level;
}

void launchFixed(const float *In, float *Out, int Rows, int Length) {
  fixed<<<Rows / 256, 256>>>(In, Out, Length);
}

// End.

void setUp(Bench &B) {
  constexpr int Length = 64;
  const int Rows = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Rows * Length);
  const auto Out = B.output<float>(Rows);
  B.flagged(flagged, [=] { launchFlagged(In, Out, Rows, Length); });
  B.fixed(fixed, [=] { launchFixed(In, Out, Rows, Length); });
  B.expect(Out, [=](int Row) {
    double Level = 0;
    for (int I = 0; I < Length; ++I)
      Level = Level / 2 + In.at(Row * Length + I);
    return Level;
  });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "row of run-time length", "warplint's vector loop", setUp);
