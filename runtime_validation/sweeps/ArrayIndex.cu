// From what size an array with a run-time index costs time, against each fix.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

enum class Home { Local, Selects, Shared };

template <int Bins, Home Where>
__global__ void histogram(const int *Keys, int *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int Columns[Bins][128];
  int Own[Bins];
  auto Count = [&](int Bin) -> int & {
    if constexpr (Where == Home::Shared)
      return Columns[Bin][threadIdx.x];
    else
      return Own[Bin];
  };
#pragma unroll
  for (int Bin = 0; Bin < Bins; ++Bin)
    Count(Bin) = 0;
  for (int Row = 0; Row < Rows; ++Row) {
    const int Key = Keys[Row * Threads + Thread];
    if constexpr (Where == Home::Selects) {
#pragma unroll
      for (int Bin = 0; Bin < Bins; ++Bin)
        Count(Bin) += Key == Bin ? 1 : 0;
    } else {
      ++Count(Key);
    }
  }
  int Sum = 0;
#pragma unroll
  for (int Bin = 0; Bin < Bins; ++Bin)
    Sum += Count(Bin) * Count(Bin);
  Out[Thread] = Sum;
}

template <int Bins, Home Fix> void setUp(Bench &B) {
  const int Rows = 64;
  const int Threads = B.threads(Rows * sizeof(int));
  const auto Keys = B.randomInts(Rows * Threads, Bins);
  const auto Out = B.output<int>(Threads);
  B.compare(histogram<Bins, Home::Local>, histogram<Bins, Fix>, Threads / 128,
            128, Keys, Out, Rows, Threads);
  B.expect(Out, [=](int Thread) {
    return sumOfSquaredCounts(Keys, Thread, Rows, Threads);
  });
}

const Registration Selects(makeSweep(__FILE__, "cuda-local-array",
                                     "array-to-selects", "run-time index",
                                     "constant indices", "array bytes",
                                     {{"8", setUp<2, Home::Selects>},
                                      {"12", setUp<3, Home::Selects>},
                                      {"16", setUp<4, Home::Selects>},
                                      {"24", setUp<6, Home::Selects>},
                                      {"32", setUp<8, Home::Selects>},
                                      {"64", setUp<16, Home::Selects>},
                                      {"128", setUp<32, Home::Selects>},
                                      {"256", setUp<64, Home::Selects>}}));

const Registration Shared(makeSweep(__FILE__, "cuda-local-array",
                                    "array-to-shared", "run-time index",
                                    "shared memory", "array bytes",
                                    {{"8", setUp<2, Home::Shared>},
                                     {"12", setUp<3, Home::Shared>},
                                     {"16", setUp<4, Home::Shared>},
                                     {"24", setUp<6, Home::Shared>},
                                     {"32", setUp<8, Home::Shared>},
                                     {"64", setUp<16, Home::Shared>},
                                     {"128", setUp<32, Home::Shared>},
                                     {"256", setUp<64, Home::Shared>}}));

} // namespace
