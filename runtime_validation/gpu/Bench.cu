#include "core/Format.h"
#include "core/Verdict.h"
#include "gpu/Bench.cuh"
#include "gpu/Check.cuh"

#include <algorithm>

namespace warplint::validate {
namespace {

/// A sample is runs of elements, evenly spread from the first to the last.
constexpr size_t SampleRuns = 32;
constexpr size_t RunLength = 64;

std::string compareRun(const Storage &Out, size_t First, size_t Count,
                       bool IsFloat,
                       const std::function<double(int)> &Reference) {
  std::vector<int> Words(Count);
  check(cudaMemcpy(Words.data(), Out.Words + First, Count * sizeof(int),
                   cudaMemcpyDeviceToHost),
        "reading a result");
  for (size_t I = 0; I < Count; ++I) {
    float AsFloat;
    memcpy(&AsFloat, &Words[I], sizeof(AsFloat));
    const double Actual = IsFloat ? double{AsFloat} : Words[I];
    const double Expected = Reference(First + I);
    if (!agrees(Actual, Expected, IsFloat))
      return "gave " + withDigits(Actual, 9) + " for element " +
             std::to_string(First + I) + ", where the CPU has " +
             withDigits(Expected, 9);
  }
  return "";
}

} // namespace

Bench::~Bench() {
  for (void *Memory : Allocations)
    cudaFree(Memory);
}

int Bench::threads(size_t BytesPerThread) const {
  return std::max<size_t>(DataBytes / BytesPerThread / 1024, 1) * 1024;
}

int Bench::squareSide(size_t BytesPerThread) const {
  return static_cast<int>(std::sqrt(threads(BytesPerThread))) / 32 * 32;
}

Storage Bench::allocate(size_t Count, Storage::Content Kind, unsigned Bound) {
  const unsigned Seed = Allocations.size() + 1;
  Storage Memory{nullptr, Count, Kind, Seed, Bound};
  check(cudaMalloc(&Memory.Words, Count * sizeof(unsigned)),
        "allocating device memory (--size takes less)");
  Allocations.push_back(Memory.Words);
  Memory.reset();
  return Memory;
}

void Bench::expectElements(Side Which, Storage Out, bool IsFloat,
                           std::function<double(int)> Reference) {
  const bool All = Exhaustive || Out.Count <= SampleRuns * RunLength;
  auto Compare = [=]() -> std::string {
    if (const size_t Unwritten = Out.countPoison())
      return "left " + std::to_string(Unwritten) + " of " +
             std::to_string(Out.Count) + " elements unwritten";
    if (All)
      return compareRun(Out, 0, Out.Count, IsFloat, Reference);
    std::string Mismatch;
    for (size_t Run = 0; Run < SampleRuns && Mismatch.empty(); ++Run)
      Mismatch =
          compareRun(Out, (Out.Count - RunLength) * Run / (SampleRuns - 1),
                     RunLength, IsFloat, Reference);
    return Mismatch;
  };
  kernel(Which).Expectations.push_back({[Out] { Out.reset(); }, Compare});
}

std::string Bench::attempt(Side Which) {
  const Kernel &Subject = kernel(Which);
  for (const Expectation &Each : Subject.Expectations)
    Each.Before();
  Subject.Launch(FullWork);
  if (Claim == Cost::Result && Which == Side::Flagged)
    if (const cudaError_t Code = cudaGetLastError())
      return std::string("was not launched: ") + cudaGetErrorString(Code);
  finishLaunches();
  for (const Expectation &Each : Subject.Expectations)
    if (std::string Mismatch = Each.After(); !Mismatch.empty())
      return Mismatch;
  return "";
}

std::string Bench::verify() {
  for (const Side Which : {Side::Flagged, Side::Fixed}) {
    const Kernel &Subject = kernel(Which);
    const std::string Name =
        Which == Side::Flagged ? "the flagged kernel " : "the fixed kernel ";
    const bool HasResult = Claim != Cost::Growth || Which == Side::Fixed;
    if (!Subject.Launch)
      throw Error(ExitStatus::RunFailed, Name + "has no launch");
    if (HasResult && Subject.Expectations.empty())
      throw Error(ExitStatus::RunFailed, Name + "has no expected result");
    if (Claim == Cost::Result && Which == Side::Flagged)
      continue;
    if (const std::string Mismatch = attempt(Which); !Mismatch.empty())
      return Name + Mismatch;
  }
  return "";
}

} // namespace warplint::validate
