// Cases with one fault each, which the harness must catch on a GPU.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

enum class Fault { None, Wrong, WrongWhenLarge, Unwritten, BadLaunch };

__global__ void copy(const float *In, float *Out, int Count, int Spoiled) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (Thread < Count)
    Out[Thread] = In[Thread] + (Thread == Spoiled);
}

template <Fault Kind> void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  const int Count = Threads - (Kind == Fault::Unwritten);
  const int Block = Kind == Fault::BadLaunch ? 2048 : 256;
  int Spoiled = Kind == Fault::Wrong ? 100 : -1;
  if (Kind == Fault::WrongWhenLarge && Threads > 1000000)
    Spoiled = Threads - 1;
  B.flagged(copy, [=] { copy<<<Threads / 256, 256>>>(In, Out, Threads, -1); });
  B.fixed(copy,
          [=] { copy<<<Threads / Block, Block>>>(In, Out, Count, Spoiled); });
  B.expect(Out, [=](int I) { return In.at(I); });
}

template <Fault Kind> Registration faulty(const char *File) {
  return Registration(makeCase(File, IsDebugBuild, "cuda-test", Tier::Default,
                               "a copy", "a faulty copy", setUp<Kind>));
}

const Registration Cases[] = {
    faulty<Fault::Wrong>("test/wrong"),
    faulty<Fault::WrongWhenLarge>("test/wrong-when-large"),
    faulty<Fault::Unwritten>("test/unwritten"),
    faulty<Fault::None>("test/right"),
    faulty<Fault::BadLaunch>("test/bad-launch")};

} // namespace
