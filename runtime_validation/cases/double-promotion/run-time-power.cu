// With an `int` exponent, nvcc calls the double `pow`. This one is not known.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int N) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  Out[Thread] = pow(X, N);
}

__global__ void fixed(const float *In, float *Out, int N) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  Out[Thread] = powf(X, N);
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out, 5); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out, 5); });
  B.expect(Out, [=](int Thread) { return pow(In.at(Thread), 5.0); });
}

} // namespace

WARPLINT_CASE("cuda-double-promotion", Tier::Default, "pow(x, n)", "powf",
              setUp);
