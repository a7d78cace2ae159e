// The host works out a multiplier and a shift for each divisor.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

struct Divisor {
  unsigned Value, Multiplier, Shift = 0;

  explicit Divisor(unsigned By) : Value(By) {
    while (1u << Shift < By)
      ++Shift;
    Multiplier = (((1ull << Shift) - By) << 32) / By + 1;
  }

  /// Leaves the quotient in \p N, which is below 2^31, and returns the
  /// remainder.
  __device__ unsigned split(unsigned &N) const {
    const unsigned Whole = N;
    N = (__umulhi(N, Multiplier) + N) >> Shift;
    return Whole - N * Value;
  }
};

// warplint: typical gridDim.x=262144
__global__ void flagged(const float *In, float *Out, long Wide, long Tall,
                        long Deep) {
  const long I = blockIdx.x * 256L + threadIdx.x;
  const long X = I % Wide, Y = I / Wide % Tall, Z = I / Wide / Tall % Deep;
  Out[I] = In[I] + (X + Y + Z);
}

__global__ void fixed(const float *In, float *Out, Divisor Wide, Divisor Tall,
                      Divisor Deep) {
  const unsigned I = blockIdx.x * 256 + threadIdx.x;
  unsigned Rest = I;
  const unsigned X = Wide.split(Rest), Y = Tall.split(Rest),
                 Z = Deep.split(Rest);
  Out[I] = In[I] + (X + Y + Z);
}

void setUp(Bench &B) {
  const int Wide = 250, Tall = 7, Deep = 9;
  const int Count = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged,
            [=] { flagged<<<Count / 256, 256>>>(In, Out, Wide, Tall, Deep); });
  B.fixed(fixed, [=] {
    fixed<<<Count / 256, 256>>>(In, Out, Divisor(Wide), Divisor(Tall),
                                Divisor(Deep));
  });
  B.expect(Out, [=](int I) {
    return In.at(I) + I % Wide + I / Wide % Tall + I / Wide / Tall % Deep;
  });
}

} // namespace

WARPLINT_CASE("cuda-index-division", Tier::Default,
              "a flat index split, 64 bits", "multiply and shift, 32 bits",
              setUp);
