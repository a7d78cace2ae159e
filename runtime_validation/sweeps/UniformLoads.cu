// How much arithmetic hides a block-uniform load, and how many such loads a
// loop needs to cost time.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

template <int Operations>
__host__ __device__ float apply(float Value, float X, float Entry) {
  for (int I = 0; I < Operations; ++I)
    Value = fmaf(Value, X, Entry);
  return Value;
}

template <int Length, int Operations>
__global__ void sweepGlobal(const float *Table, const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int I = 0; I < Length; ++I)
    Value = apply<Operations>(Value, X, Table[I]);
  Out[Thread] = Value;
}

template <int Length, int Operations>
__global__ void sweepTiled(const float *Table, const float *In, float *Out) {
  constexpr int TileLength = Length < 256 ? Length : 256;
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float Tile[TileLength];
  const float X = In[Thread];
  float Value = 0;
  for (int First = 0; First < Length; First += TileLength) {
    if (threadIdx.x < TileLength)
      Tile[threadIdx.x] = Table[First + threadIdx.x];
    __syncthreads();
    for (int I = 0; I < TileLength; ++I)
      Value = apply<Operations>(Value, X, Tile[I]);
    __syncthreads();
  }
  Out[Thread] = Value;
}

template <int Length, int Operations> void table(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto Table = B.randomFloats(Length);
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.compare(sweepGlobal<Length, Operations>, sweepTiled<Length, Operations>,
            Threads / 256, 256, Table, In, Out);
  B.expect(Out, [=](int Thread) {
    const float X = In.at(Thread);
    float Value = 0;
    for (int I = 0; I < Length; ++I)
      Value = apply<Operations>(Value, X, Table.at(I));
    return Value;
  });
}

template <bool Hoisted>
__global__ void relax(const float *Rates, float *Level, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Decay = Rates[0];
  const float Inflow = Rates[1];
  for (int Step = 0; Step < Steps; ++Step)
    Level[Thread] = Hoisted ? Level[Thread] * Decay + Inflow
                            : Level[Thread] * Rates[0] + Rates[1];
}

template <int Steps> void reload(Bench &B) {
  const int Threads = B.threads(sizeof(float));
  const auto Rates = B.randomFloats(2);
  const auto Level = B.randomFloats(Threads);
  B.compare(relax<false>, relax<true>, Threads / 256, 256, Rates, Level, Steps);
  B.expect(Level, [=](int Thread) {
    return apply<Steps>(Level.at(Thread), Rates.at(0), Rates.at(1));
  });
}

const Registration Work(makeSweep(__FILE__, "cuda-block-uniform-load",
                                  "work-per-load", "table of 256 swept",
                                  "shared tile", "multiply-adds a load",
                                  {{"1", table<256, 1>},
                                   {"2", table<256, 2>},
                                   {"3", table<256, 3>},
                                   {"4", table<256, 4>},
                                   {"8", table<256, 8>},
                                   {"16", table<256, 16>},
                                   {"32", table<256, 32>}}));

const Registration Lengths(makeSweep(__FILE__, "cuda-block-uniform-load",
                                     "table-length", "table swept",
                                     "shared tile", "entries",
                                     {{"4", table<4, 1>},
                                      {"8", table<8, 1>},
                                      {"16", table<16, 1>},
                                      {"32", table<32, 1>},
                                      {"64", table<64, 1>},
                                      {"256", table<256, 1>},
                                      {"1024", table<1024, 1>}}));

const Registration Reloads(makeSweep(__FILE__, "cuda-block-uniform-load",
                                     "reload-trips", "two values reloaded",
                                     "hoist the loads", "trips",
                                     {{"2", reload<2>},
                                      {"4", reload<4>},
                                      {"8", reload<8>},
                                      {"16", reload<16>},
                                      {"32", reload<32>},
                                      {"64", reload<64>},
                                      {"256", reload<256>}}));

} // namespace
