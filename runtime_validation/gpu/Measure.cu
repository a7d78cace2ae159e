// Measures the time and the memory of two verified kernels.

#include "gpu/Bench.cuh"
#include "gpu/Gpu.h"
#include "gpu/Timer.cuh"

#include <chrono>

namespace warplint::validate {
namespace {

/// Small enough for the CPU to recompute every output.
constexpr size_t VerifyBytes = 64 * 1024;
constexpr size_t RoundsPerBatch = 12;
constexpr int MemoryRounds = 3;
/// What the driver sets aside for each thread unless a kernel needs more.
constexpr size_t DefaultStackBytes = 1024;

/// A launch and its times in milliseconds.
struct Series {
  const Bench::Kernel *Subject;
  int Work;
  std::vector<double> Times;

  void launch() const { Subject->Launch(Work); }
};

/// Each launch starts on an idle device, as a program's only one would.
void sampleOwnTimings(std::vector<Series> &All) {
  for (size_t I = 0; I < RoundsPerBatch * All.size(); ++I) {
    Series &Next = All[I % All.size()];
    Next.Times.push_back(Next.Subject->OwnTiming(Next.Work));
    finishLaunches();
  }
}

/// Takes turns, so that drift hits all series alike and each launch finds the
/// cache filled by another. Queuing the batch hides the CPU's launch overhead.
void sampleBatch(std::vector<Series> &All) {
  if (All.front().Subject->OwnTiming)
    return sampleOwnTimings(All);
  for (const Series &WarmUp : All)
    WarmUp.launch();
  const std::vector<double> Times =
      timeLaunches(RoundsPerBatch * All.size(),
                   [&](size_t I) { All[I % All.size()].launch(); });
  for (size_t I = 0; I < Times.size(); ++I)
    All[I % All.size()].Times.push_back(Times[I]);
}

void measureTime(Bench &B, Comparison &Result) {
  std::vector<Series> All;
  auto AddBoth = [&](int Work) {
    for (const Side Which : {Side::Flagged, Side::Fixed})
      All.push_back({&B.kernel(Which), Work, {}});
  };
  enum { Flagged, Fixed, FlaggedLessWork, FixedLessWork };
  AddBoth(B.fullWork());
  if (B.claim() == Cost::Growth)
    AddBoth(B.fullWork() / WorkFactor);
  auto Ratio = [&](int Over, int Under) {
    return estimateRatio(All[Over].Times, All[Under].Times);
  };

  const auto Start = std::chrono::steady_clock::now();
  std::chrono::duration<double> Elapsed;
  std::vector<Estimate> Estimates;
  do {
    sampleBatch(All);
    Result.Rounds += RoundsPerBatch;
    Result.Ratio = Ratio(Flagged, Fixed);
    Estimates = {Result.Ratio};
    if (B.claim() == Cost::Growth) {
      Result.Flagged.Growth = Ratio(Flagged, FlaggedLessWork);
      Result.Fixed.Growth = Ratio(Fixed, FixedLessWork);
      Estimates = {Result.Ratio, *Result.Flagged.Growth, *Result.Fixed.Growth};
    }
    Elapsed = std::chrono::steady_clock::now() - Start;
  } while (!sampledEnough(Estimates, Result.Rounds, Elapsed.count()));
  Result.Flagged.Milliseconds = estimateMedian(All[Flagged].Times).Median;
  Result.Fixed.Milliseconds = estimateMedian(All[Fixed].Times).Median;
}

double freeBytes() {
  size_t Free = 0;
  size_t Total = 0;
  check(cudaMemGetInfo(&Free, &Total), "querying memory");
  return Free;
}

/// How much device memory the driver takes to launch a kernel.
double reservedBytes(Bench &B, Side Which) {
  // It holds on to the largest frame so far until the limit is set again.
  check(cudaDeviceSetLimit(cudaLimitStackSize, DefaultStackBytes),
        "releasing stack frames");
  const double Before = freeBytes();
  B.kernel(Which).Launch(B.fullWork());
  finishLaunches();
  return std::fmax(Before - freeBytes(), 0);
}

KernelResult describe(const Bench::Kernel &Subject,
                      const std::vector<double> &Reserved) {
  cudaFuncAttributes Attributes;
  check(cudaFuncGetAttributes(&Attributes, Subject.Function),
        "querying a kernel");
  KernelResult Result;
  Result.LocalBytes = Attributes.localSizeBytes;
  Result.Registers = Attributes.numRegs;
  Result.ReservedBytes = estimateMedian(Reserved).Median;
  Result.ScratchBytes = Subject.ScratchBytes;
  return Result;
}

/// Free memory is the whole device's, so another process shows up as noise.
void measureMemory(Bench &B, Comparison &Result) {
  std::vector<double> Flagged, Fixed, Saved;
  for (int Round = 0; Round < MemoryRounds; ++Round) {
    Flagged.push_back(reservedBytes(B, Side::Flagged));
    Fixed.push_back(reservedBytes(B, Side::Fixed));
    Saved.push_back(Flagged.back() - Fixed.back() -
                    B.kernel(Side::Fixed).ScratchBytes);
  }
  Result.Flagged = describe(B.kernel(Side::Flagged), Flagged);
  Result.Fixed = describe(B.kernel(Side::Fixed), Fixed);
  Result.SavedBytes = estimateMedian(Saved);
}

/// A race does not show in every launch.
void provoke(Bench &B, Comparison &Result) {
  while (Result.Symptom.empty() && Result.Rounds < RoundsPerBatch) {
    Result.Symptom = B.attempt(Side::Flagged);
    ++Result.Rounds;
  }
}

} // namespace

std::string verify(SetUp Prepare, const Machine &Host) {
  Bench B(Host, VerifyBytes, /*Exhaustive=*/true);
  Prepare(B);
  return B.verify();
}

Comparison measure(SetUp Prepare, const Machine &Host, size_t DataBytes) {
  Comparison Result;
  Result.Mismatch = verify(Prepare, Host);
  Bench B(Host, DataBytes, /*Exhaustive=*/false);
  Prepare(B);
  Result.Claim = B.claim();
  if (Result.Mismatch.empty())
    Result.Mismatch = B.verify();
  if (Result.Mismatch.empty() && Result.Claim == Cost::Result) {
    provoke(B, Result);
  } else if (Result.Mismatch.empty()) {
    measureMemory(B, Result);
    measureTime(B, Result);
  }
  return Result;
}

} // namespace warplint::validate
