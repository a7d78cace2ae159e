// What a local array costs when all lanes use the same index, as in a loop
// that is not unrolled, and from what size its frame reserves memory.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

template <int Capacity, bool Constant>
__global__ void filters(const float *In, float *Out, int Rows, int Threads,
                        int Count) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int Used = Constant ? Capacity : Count;
  float State[Capacity];
  for (int F = 0; F < Used; ++F)
    State[F] = 0;
  for (int Row = 0; Row < Rows; ++Row) {
    const float X = In[Row * Threads + Thread];
    for (int F = 0; F < Used; ++F)
      State[F] = State[F] * (F * (1.0f / Used)) + X;
  }
  float Sum = 0;
  for (int F = 0; F < Used; ++F)
    Sum += State[F];
  Out[Thread] = Sum;
}

template <int Capacity, int Used = Capacity> void setUp(Bench &B) {
  const int Rows = 64;
  const int Threads = B.threads(Rows * sizeof(float));
  const auto In = B.randomFloats(Rows * Threads);
  const auto Out = B.output<float>(Threads);
  if (Used < Capacity)
    B.claimMemory();
  B.compare(filters<Capacity, false>, filters<Used, true>, Threads / 128, 128,
            In, Out, Rows, Threads, Used);
  B.expect(Out, [=](int Thread) {
    return filterBank(In, Thread, Rows, Threads, Used);
  });
}

const Registration Loop(makeSweep(__FILE__, "cuda-local-array", "array-in-loop",
                                  "run-time trip count", "constant trip count",
                                  "array bytes",
                                  {{"8", setUp<2>},
                                   {"12", setUp<3>},
                                   {"16", setUp<4>},
                                   {"24", setUp<6>},
                                   {"32", setUp<8>},
                                   {"64", setUp<16>},
                                   {"128", setUp<32>},
                                   {"256", setUp<64>}}));

const Registration Frame(makeSweep(__FILE__, "cuda-local-array", "frame-size",
                                   "large frame", "shrink it", "array bytes",
                                   {{"512", setUp<128, 8>},
                                    {"1024", setUp<256, 8>},
                                    {"1280", setUp<320, 8>},
                                    {"2048", setUp<512, 8>},
                                    {"4096", setUp<1024, 8>},
                                    {"8192", setUp<2048, 8>}}));

} // namespace
