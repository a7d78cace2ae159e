// How long a loop must be for a global accumulator to cost time.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

// The rows are a constant, since only then does the linter know their number.
template <bool InRegister, int Rows>
__global__ void columnSum(const float *In, float *Sums, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Local = Sums[Thread];
  float &Sum = InRegister ? Local : Sums[Thread];
  for (int Row = 0; Row < Rows; ++Row)
    Sum += In[Row * Threads + Thread];
  if (InRegister)
    Sums[Thread] = Local;
}

template <int Rows> void trips(Bench &B) {
  const int Threads = B.threads((Rows + 1) * sizeof(float));
  const auto In = B.randomFloats(Rows * Threads);
  const auto Sums = B.randomFloats(Threads);
  B.compare(columnSum<false, Rows>, columnSum<true, Rows>, Threads / 256, 256,
            In, Sums, Threads);
  B.expect(Sums, [=](int Thread) {
    return Sums.at(Thread) + sum(In, Thread, Rows, Threads);
  });
}

const Registration
    Trips(makeSweep(__FILE__, "cuda-global-accumulator", "accumulator-trips",
                    "sum kept in global memory", "local variable", "trips",
                    {{"2", trips<2>},
                     {"3", trips<3>},
                     {"4", trips<4>},
                     {"8", trips<8>},
                     {"16", trips<16>},
                     {"64", trips<64>},
                     {"256", trips<256>}}));

} // namespace
