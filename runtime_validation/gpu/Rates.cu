// Microbenchmarks for the rates that warplint's cost model takes of a GPU.

#include "gpu/Check.cuh"
#include "gpu/Gpu.h"

#include <algorithm>
#include <memory>

namespace warplint::validate {
namespace rates {

constexpr int BlockThreads = 256, Lanes = 32, Chains = 8;
constexpr int LineWords = 32, SectorsPerLine = 4;

__constant__ float Table[Lanes];

enum class Operation { Float, Double, Conversion, Special, Shared, Constant };

/// Repeats one operation in independent chains, so that only its unit limits.
template <Operation Which>
__global__ void saturate(float *Out, int Steps, int Stride) {
  using Number = std::conditional_t<Which == Operation::Double, double, float>;
  __shared__ float Tile[Lanes * LineWords];
  const int Lane = threadIdx.x % Lanes;
  const Number Factor = Out[0];
  Number Values[Chains];
  for (int I = 0; I < Chains; ++I)
    Values[I] = Factor + I + Lane;
#pragma unroll 16
  for (int Step = 0; Step < Steps; ++Step)
    for (int I = 0; I < Chains; ++I) {
      Number &X = Values[I];
      if constexpr (Which == Operation::Conversion)
        X = static_cast<float>(X * 0.9);
      else if constexpr (Which == Operation::Special)
        asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(X));
      else if constexpr (Which == Operation::Shared)
        X += *static_cast<volatile float *>(Tile + Lane * Stride);
      else if constexpr (Which == Operation::Constant)
        X += Table[(Lane + Step * Stride + I) % Lanes];
      else
        X = X * Factor + Factor;
    }
  Number Sum = 0;
  for (const Number X : Values)
    Sum += X;
  if (Sum == -1)
    Out[0] = 0;
}

/// Each lane takes one word, \p Stride words from its neighbour's. \p Mask
/// keeps them all in a part of the buffer.
template <bool Stores>
__global__ void exchange(float *Data, int Steps, unsigned Stride,
                         unsigned Mask) {
  const unsigned Threads = gridDim.x * blockDim.x;
  unsigned Index = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
#pragma unroll 8
  for (int Step = 0; Step < Steps; ++Step, Index += Threads)
    if (float *Word = Data + (Index * Stride & Mask); Stores)
      __stcg(Word, 0.0f);
    else
      Sum += __ldcg(Word);
  if (Sum == -1)
    Data[0] = 0;
}

__global__ void stream(float4 *Data, size_t Count) {
  float Sum = 0;
#pragma unroll 4
  for (size_t I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x) {
    const float4 V = Data[I];
    Sum += V.x + V.y + V.z + V.w;
  }
  if (Sum == -1)
    Data[0].x = 0;
}

/// Every word is zero, but each address waits for the one before.
__global__ void chase(unsigned *Data, int Steps, unsigned Stride, unsigned Mask,
                      bool UsesL1) {
  unsigned Index = Data[1];
  for (int Step = 0; Step < Steps; ++Step)
    Index =
        (Index + Stride + (UsesL1 ? Data[Index] : __ldcg(Data + Index))) & Mask;
  // The next launch goes on from here, and so meets no line that is cached.
  Data[1] = Index;
}

__global__ void contend(float *Total) { atomicAdd(Total, 0.0f * threadIdx.x); }

__global__ void idle() {}

/// The median, in nanoseconds.
template <class F> double timeOf(F Launch) {
  constexpr int Rounds = 9;
  cudaEvent_t Marks[Rounds + 1];
  Launch();
  for (cudaEvent_t &Mark : Marks) {
    check(cudaEventCreate(&Mark), "creating an event");
    Launch();
    check(cudaEventRecord(Mark), "recording an event");
  }
  finishLaunches();
  std::vector<double> Times;
  for (int I = 0; I < Rounds; ++I) {
    float Milliseconds = 0;
    check(cudaEventElapsedTime(&Milliseconds, Marks[I], Marks[I + 1]),
          "reading an event");
    Times.push_back(Milliseconds * 1e6);
  }
  for (cudaEvent_t Mark : Marks)
    cudaEventDestroy(Mark);
  return estimateMedian(Times).Median;
}

/// For the largest power of two of words that fits \p Bytes.
unsigned maskFor(size_t Bytes) {
  unsigned Words = 1;
  while (2 * Words * sizeof(float) <= Bytes)
    Words *= 2;
  return Words - 1;
}

} // namespace rates

std::vector<Rate> measureRates(const Machine &Host) {
  using namespace rates;
  const size_t Bytes = std::min(Host.FreeBytes / 4, 1024 * MiB);
  float *Data = nullptr;
  check(cudaMalloc(&Data, Bytes), "allocating memory");
  const std::unique_ptr<float, cudaError_t (*)(void *)> Owner(Data, cudaFree);
  check(cudaMemset(Data, 0, Bytes), "clearing memory");

  constexpr int BlocksEach = 24, WarpsEach = BlocksEach * BlockThreads / Lanes;
  const int Blocks = BlocksEach * Host.Multiprocessors;
  const double Launch = timeOf([] { idle<<<1, Lanes>>>(); });
  auto Net = [&](auto Run) { return timeOf(Run) - Launch; };
  auto Unit = [&](auto *Kernel, int Steps, int Stride = 1) {
    return WarpsEach * Chains * Steps /
           Net([&] { Kernel<<<Blocks, BlockThreads>>>(Data, Steps, Stride); });
  };
  const unsigned InL2 = maskFor(Host.L2Bytes / 4);
  auto Requests = [&](auto *Kernel, int Steps, unsigned Stride) {
    return Blocks * (BlockThreads / Lanes) * Steps / Net([&] {
             Kernel<<<Blocks, BlockThreads>>>(Data, Steps, Stride, InL2);
           });
  };
  auto Latency = [&](unsigned Mask, bool UsesL1) {
    constexpr int Steps = 8192;
    check(cudaMemset(Data, 0, Bytes), "clearing memory");
    return Net([&] {
             chase<<<1, 1>>>(reinterpret_cast<unsigned *>(Data), Steps,
                             33 * LineWords, Mask, UsesL1);
           }) /
           Steps;
  };
  constexpr int ManyBlocks = 1 << 19, Contenders = 1 << 10;

  return {
      {"fp32", Unit(saturate<Operation::Float>, 2048)},
      {"fp64", Unit(saturate<Operation::Double>, 1024)},
      {"conversions", 2 * Unit(saturate<Operation::Conversion>, 128)},
      {"special", Unit(saturate<Operation::Special>, 256)},
      {"wavefronts", Lanes * Unit(saturate<Operation::Shared>, 16, LineWords)},
      {"constants", Lanes * Unit(saturate<Operation::Constant>, 16, 9)},
      {"l2_read_sectors", SectorsPerLine * Requests(exchange<false>, 1024, 1)},
      {"l2_read_lines", Lanes * Requests(exchange<false>, 64, LineWords)},
      {"l2_write_sectors", SectorsPerLine * Requests(exchange<true>, 512, 1)},
      {"l2_write_lines", Lanes * Requests(exchange<true>, 32, LineWords)},
      {"dram_bytes", Bytes / Net([&] {
                       stream<<<Blocks, BlockThreads>>>(
                           reinterpret_cast<float4 *>(Data),
                           Bytes / sizeof(float4));
                     })},
      {"atomics", Contenders * BlockThreads / Net([&] {
                    contend<<<Contenders, BlockThreads>>>(Data);
                  })},
      {"blocks", ManyBlocks / Net([] { idle<<<ManyBlocks, Lanes>>>(); })},
      {"launch_ns", Launch},
      {"l1_ns", Latency(maskFor(4096), true)},
      {"l2_ns", Latency(maskFor(Host.L2Bytes / 32), false)},
      {"dram_ns", Latency(maskFor(Bytes), false)}};
}

} // namespace warplint::validate
