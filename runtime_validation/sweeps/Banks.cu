// What a bank conflict costs, by its degree and by how often it is met.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

template <int Stride, int Window>
__global__ void windowSum(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float Samples[256 * Stride];
  Samples[threadIdx.x * Stride] = In[Thread];
  __syncthreads();
  float Sum = 0;
  for (int I = 0; I < Window; ++I)
    Sum += Samples[(threadIdx.x + I) % 256 * Stride];
  Out[Thread] = Sum;
}

template <int Ways, int Window> void conflict(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.compare(windowSum<Ways, Window>, windowSum<1, Window>, Threads / 256, 256,
            In, Out);
  B.expect(Out, [=](int Thread) {
    double Sum = 0;
    for (int I = 0; I < Window; ++I)
      Sum += In.at(Thread / 256 * 256 + (Thread + I) % 256);
    return Sum;
  });
}

const Registration
    Few(makeSweep(__FILE__, "cuda-shared-bank-conflict", "banks-streaming",
                  "2 shared loads a global load", "neighbouring words", "ways",
                  {{"2", conflict<2, 2>},
                   {"4", conflict<4, 2>},
                   {"8", conflict<8, 2>},
                   {"16", conflict<16, 2>},
                   {"32", conflict<32, 2>}}));

const Registration Many(makeSweep(__FILE__, "cuda-shared-bank-conflict",
                                  "banks-in-loop",
                                  "16 shared loads a global load",
                                  "neighbouring words", "ways",
                                  {{"2", conflict<2, 16>},
                                   {"4", conflict<4, 16>},
                                   {"8", conflict<8, 16>},
                                   {"16", conflict<16, 16>},
                                   {"32", conflict<32, 16>}}));

} // namespace
