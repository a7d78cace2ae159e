// How many different addresses a load from constant memory can afford.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 32;
__constant__ float ConstantTable[Length];
__device__ float GlobalTable[Length];

template <bool Constant, int Addresses>
__global__ void scale(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int Index = threadIdx.x % Addresses;
  Out[Thread] =
      In[Thread] * (Constant ? ConstantTable[Index] : GlobalTable[Index]);
}

template <int Addresses> void addresses(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  const auto Table = B.randomFloats(Length);
  B.copyTo(ConstantTable, Table);
  B.copyTo(GlobalTable, Table);
  B.compare(scale<true, Addresses>, scale<false, Addresses>, Threads / 256, 256,
            In, Out);
  B.expect(Out, [=](int Thread) {
    return In.at(Thread) * Table.at(Thread % Addresses);
  });
}

const Registration Addresses(makeSweep(__FILE__, "cuda-divergent-constant-load",
                                       "constant-addresses",
                                       "one lookup a thread",
                                       "make it __device__", "addresses a warp",
                                       {{"1", addresses<1>},
                                        {"2", addresses<2>},
                                        {"4", addresses<4>},
                                        {"8", addresses<8>},
                                        {"16", addresses<16>},
                                        {"32", addresses<32>}}));

} // namespace
