// The grid has three dimensions, and so can give three coordinates.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// warplint: typical gridDim.x=262144
__global__ void flagged(const float *In, float *Out, long Wide, long Tall,
                        long Deep) {
  const long I = blockIdx.x * 256L + threadIdx.x;
  const long X = I % Wide, Y = I / Wide % Tall, Z = I / Wide / Tall % Deep;
  Out[I] = In[I] + (X + Y + Z);
}

__global__ void fixed(const float *In, float *Out, long Wide, long Tall,
                      long Deep) {
  const long X = threadIdx.x, Y = blockIdx.y, Z = blockIdx.z;
  const long I = ((blockIdx.x * Deep + Z) * Tall + Y) * Wide + X;
  Out[I] = In[I] + (X + Y + Z);
}

void setUp(Bench &B) {
  const int Wide = 256, Tall = 2, Deep = 2;
  const int Count = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged,
            [=] { flagged<<<Count / 256, 256>>>(In, Out, Wide, Tall, Deep); });
  const dim3 Grid(Count / Wide / Tall / Deep, Tall, Deep);
  B.fixed(fixed, [=] { fixed<<<Grid, Wide>>>(In, Out, Wide, Tall, Deep); });
  B.expect(Out, [=](int I) {
    return In.at(I) + I % Wide + I / Wide % Tall + I / Wide / Tall % Deep;
  });
}

} // namespace

WARPLINT_CASE("cuda-index-division", Tier::Default,
              "a flat index split, 64 bits", "the grid's dimensions", setUp);
