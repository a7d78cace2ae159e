#include "gpu/Buffer.cuh"
#include "gpu/Check.cuh"

namespace warplint::validate {
namespace {

constexpr int Blocks = 2048;
constexpr int BlockSize = 256;

__device__ unsigned long long Poisoned;

__global__ void fill(Storage Memory) {
  for (size_t I = blockIdx.x * BlockSize + threadIdx.x; I < Memory.Count;
       I += Blocks * BlockSize)
    Memory.Words[I] = Memory.initialWord(I);
}

__global__ void findPoison(Storage Memory) {
  for (size_t I = blockIdx.x * BlockSize + threadIdx.x; I < Memory.Count;
       I += Blocks * BlockSize)
    if (Memory.Words[I] == PoisonWord)
      atomicAdd(&Poisoned, 1);
}

} // namespace

void Storage::reset() const {
  fill<<<Blocks, BlockSize>>>(*this);
  finishLaunches();
}

size_t Storage::countPoison() const {
  unsigned long long Found = 0;
  check(cudaMemcpyToSymbol(Poisoned, &Found, sizeof(Found)), "zeroing a count");
  findPoison<<<Blocks, BlockSize>>>(*this);
  finishLaunches();
  check(cudaMemcpyFromSymbol(&Found, Poisoned, sizeof(Found)),
        "reading a count");
  return Found;
}

} // namespace warplint::validate
