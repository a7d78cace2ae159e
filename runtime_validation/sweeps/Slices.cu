// From what length a fully used slice costs time. Lengths are constants here,
// as they are wherever the linter can tell that a slice is small.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

template <int Length, bool Interleaved>
__device__ int place(int I, int Thread, int Threads) {
  return Interleaved ? I * Threads + Thread : Thread * Length + I;
}

template <int Length, bool Interleaved>
__global__ void readSlice(const float *In, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += In[place<Length, Interleaved>(I, Thread, Threads)];
  Out[Thread] = Sum;
}

template <int Length, bool Interleaved>
__global__ void writeSlice(const float *In, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Start = In[Thread];
  for (int I = 0; I < Length; ++I)
    Out[place<Length, Interleaved>(I, Thread, Threads)] = Start + I;
}

template <int Length> void reading(Bench &B) {
  const int Threads = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Length * Threads);
  const auto Out = B.output<float>(Threads);
  B.compare(readSlice<Length, false>, readSlice<Length, true>, Threads / 256,
            256, In, Out, Threads);
  B.expect(Side::Flagged, Out,
           [=](int Thread) { return sum(In, Thread * Length, Length, 1); });
  B.expect(Side::Fixed, Out,
           [=](int Thread) { return sum(In, Thread, Length, Threads); });
}

template <int Length> void writing(Bench &B) {
  const int Threads = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Length * Threads);
  B.compare(writeSlice<Length, false>, writeSlice<Length, true>, Threads / 256,
            256, In, Out, Threads);
  B.expect(Side::Flagged, Out,
           [=](int I) { return In.at(I / Length) + I % Length; });
  B.expect(Side::Fixed, Out,
           [=](int I) { return In.at(I % Threads) + I / Threads; });
}

const Registration Reads(makeSweep(__FILE__, "cuda-non-interleaved-buffer",
                                   "slice-read", "slice read",
                                   "interleaved index", "bytes a thread",
                                   {{"8", reading<2>},
                                    {"12", reading<3>},
                                    {"16", reading<4>},
                                    {"24", reading<6>},
                                    {"32", reading<8>},
                                    {"48", reading<12>},
                                    {"64", reading<16>},
                                    {"96", reading<24>},
                                    {"128", reading<32>},
                                    {"256", reading<64>},
                                    {"1024", reading<256>}}));

const Registration Writes(makeSweep(__FILE__, "cuda-non-interleaved-buffer",
                                    "slice-write", "slice written",
                                    "interleaved index", "bytes a thread",
                                    {{"8", writing<2>},
                                     {"12", writing<3>},
                                     {"16", writing<4>},
                                     {"24", writing<6>},
                                     {"32", writing<8>},
                                     {"48", writing<12>},
                                     {"64", writing<16>},
                                     {"96", writing<24>},
                                     {"128", writing<32>},
                                     {"256", writing<64>},
                                     {"1024", writing<256>}}));

} // namespace
