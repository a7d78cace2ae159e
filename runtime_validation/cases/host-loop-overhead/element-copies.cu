// A copy takes microseconds, however little it moves.

#include "cases/HostClock.cuh"

using namespace warplint::validate;

namespace {

constexpr int Count = 256;

__global__ void flagged(float *Data) { Data[threadIdx.x] *= 2; }

__global__ void fixed(float *Data) { Data[threadIdx.x] *= 2; }

void setUp(Bench &B) {
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  std::vector<float> Values(Count);
  for (int I = 0; I < Count; ++I)
    Values[I] = In.at(I);
  B.flagged(flagged, byHostClock([=] {
              float *Data = Out;
              const float *From = Values.data();
              for (int I = 0; I < Count; ++I)
                cudaMemcpy(Data + I, From + I, sizeof(float),
                           cudaMemcpyHostToDevice);
              flagged<<<1, Count>>>(Data);
            }));
  B.fixed(fixed, byHostClock([=] {
            cudaMemcpy(Out, Values.data(), Count * sizeof(float),
                       cudaMemcpyHostToDevice);
            fixed<<<1, Count>>>(Out);
          }));
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-host-loop-overhead", Tier::Default,
              "256 copies of one float", "one copy", setUp);
