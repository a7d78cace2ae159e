// That warplint::keep holds the work behind values that defeat simpler sinks,
// and what it costs next to a store.

#include "cases/Reference.cuh"
#include "gpu/ExpectKept.cuh"

using namespace warplint::validate;

namespace {

/// Has a word that is all padding.
struct Padded {
  char Tag;
  double Value;
};
struct Twins {
  float First, Second;
};
struct Array {
  float Values[5];
};
/// A comparison with a literal above 255 could be folded.
struct Masked {
  unsigned Bits;
};

template <class T> __host__ __device__ T wrap(float Value) {
  if constexpr (std::is_same_v<T, bool>)
    return Value > 2;
  else if constexpr (std::is_same_v<T, Masked>)
    return {static_cast<unsigned>(Value) & 255};
  else if constexpr (std::is_same_v<T, Twins>)
    return {Value, Value};
  else if constexpr (std::is_same_v<T, Array>)
    return {{1, 2, 3, 4, Value}};
  else if constexpr (std::is_same_v<T, Padded>) {
    Padded Result;
    Result.Tag = 1;
    Result.Value = Value;
    return Result;
  } else
    return Value;
}

enum class Sink { None, Keep, Store };

template <class T, Sink To>
__global__ void series(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  if constexpr (To == Sink::Keep)
    warplint::keep(wrap<T>(Value));
  if constexpr (To == Sink::Store)
    Out[Thread] = Value;
}

template <class T> void kind(Bench &B) {
  const int Steps = 1024;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  B.claimGrowth(Steps);
  B.flagged(series<T, Sink::None>, [=](int Work) {
    series<T, Sink::None><<<Threads / 256, 256>>>(In, nullptr, Work);
  });
  B.fixed(series<T, Sink::Keep>, [=](int Work) {
    series<T, Sink::Keep><<<Threads / 256, 256>>>(In, nullptr, Work);
  });
  expectKept(B, Side::Fixed, wrap<T>(geometricSeries(In.at(0), Steps)));
}

template <int Steps> void overhead(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.compare(series<float, Sink::Keep>, series<float, Sink::Store>,
            Threads / 256, 256, In, Out, Steps);
  expectKept(B, Side::Flagged, geometricSeries(In.at(0), Steps));
  B.expect(Side::Fixed, Out,
           [=](int I) { return geometricSeries(In.at(I), Steps); });
}

const Registration Kinds(makeSweep(__FILE__, "cuda-unstored-result",
                                   "keep-types", "result unused",
                                   "warplint::keep", "type",
                                   {{"bool", kind<bool>},
                                    {"char", kind<unsigned char>},
                                    {"masked", kind<Masked>},
                                    {"double", kind<double>},
                                    {"twins", kind<Twins>},
                                    {"padded", kind<Padded>},
                                    {"array", kind<Array>}}));

const Registration Overhead(makeSweep(
    __FILE__, "cuda-unstored-result", "keep-overhead", "warplint::keep",
    "a store", "multiply-adds",
    {{"4", overhead<4>}, {"64", overhead<64>}, {"1024", overhead<1024>}}));

} // namespace
