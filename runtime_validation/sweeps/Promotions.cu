// How many conversions a streaming kernel hides.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

/// With double factors, each step converts twice.
template <class Factor, int Steps>
__host__ __device__ float decay(float Value) {
  for (int Step = 0; Step < Steps; ++Step)
    Value = Value * Factor(0.9) + Factor(0.1);
  return Value;
}

template <class Factor, int Steps>
__global__ void stream(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = decay<Factor, Steps>(In[Thread]);
}

/// A thread makes two accesses.
template <int PerAccess> void conversions(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.compare(stream<double, PerAccess>, stream<float, PerAccess>, Threads / 256,
            256, In, Out);
  B.expect(Out,
           [=](int Thread) { return decay<double, PerAccess>(In.at(Thread)); });
}

const Registration Conversions(makeSweep(__FILE__, "cuda-double-promotion",
                                         "conversions", "double literals",
                                         "float literals",
                                         "conversions an access",
                                         {{"1", conversions<1>},
                                          {"2", conversions<2>},
                                          {"4", conversions<4>},
                                          {"6", conversions<6>},
                                          {"8", conversions<8>},
                                          {"16", conversions<16>},
                                          {"32", conversions<32>}}));

} // namespace
