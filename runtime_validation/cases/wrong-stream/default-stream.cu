// The default stream does not wait for a non-blocking one.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void produceSlowly(int *Cell) {
  for (const long long Start = clock64(); clock64() - Start < 50'000'000;)
    ;
  *Cell = 20;
}

__global__ void flagged(int *Cell) { *Cell += 1; }
__global__ void fixed(int *Cell) { *Cell += 1; }

void runFlagged(int *Cell, cudaStream_t Stream) {
  produceSlowly<<<1, 1, 0, Stream>>>(Cell);
  flagged<<<1, 1>>>(Cell);
}

void runFixed(int *Cell, cudaStream_t Stream) {
  produceSlowly<<<1, 1, 0, Stream>>>(Cell);
  fixed<<<1, 1, 0, Stream>>>(Cell);
}

void setUp(Bench &B) {
  const auto Out = B.output<int>(1);
  cudaStream_t Stream = nullptr;
  check(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking),
        "making a stream");
  B.claimWrongResult();
  B.flagged(flagged, [=] {
    finishLaunches();
    runFlagged(Out, Stream);
  });
  B.fixed(fixed, [=] {
    finishLaunches();
    runFixed(Out, Stream);
  });
  B.expect(Out, [](int) { return 21; });
}

} // namespace

WARPLINT_CASE("cuda-wrong-stream", Tier::Default, "a launch without the stream",
              "the stream", setUp);
