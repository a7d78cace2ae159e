// Every thread sweeps all bodies, but the arithmetic for each hides most of
// its load.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__host__ __device__ float pull(float4 Body, float X) {
  const float DX = Body.x - X;
  const float DY = Body.y + X;
  const float Inverse = rsqrtf(DX * DX + DY * DY + Body.z * Body.z + 0.01f);
  return Body.w * Inverse * Inverse * Inverse;
}

__global__ void flagged(const float4 *Bodies, const float *In, float *Out,
                        int Count) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += pull(Bodies[I], X);
  Out[Thread] = Sum;
}

__global__ void fixed(const float4 *Bodies, const float *In, float *Out,
                      int Count) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float4 Tile[256];
  const float X = In[Thread];
  float Sum = 0;
  for (int First = 0; First < Count; First += 256) {
    Tile[threadIdx.x] = Bodies[First + threadIdx.x];
    __syncthreads();
    for (int I = 0; I < 256; ++I)
      Sum += pull(Tile[I], X);
    __syncthreads();
  }
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Count = 512;
  const int Threads = B.threads(2 * sizeof(float));
  const auto Bodies = B.randomFloats(4 * Count);
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] {
    flagged<<<Threads / 256, 256>>>(Bodies.as<float4>(), In, Out, Count);
  });
  B.fixed(fixed, [=] {
    fixed<<<Threads / 256, 256>>>(Bodies.as<float4>(), In, Out, Count);
  });
  B.expect(Out, [=](int Thread) {
    double Sum = 0;
    for (int I = 0; I < 4 * Count; I += 4)
      Sum += pull(
          {Bodies.at(I), Bodies.at(I + 1), Bodies.at(I + 2), Bodies.at(I + 3)},
          In.at(Thread));
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-block-uniform-load", Tier::Pedantic,
              "sweep with much work a load", "shared tile", setUp);
