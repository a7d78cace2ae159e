// What a case or a sweep uses to describe its two kernels.

#ifndef WARPLINT_VALIDATION_GPU_BENCH_CUH
#define WARPLINT_VALIDATION_GPU_BENCH_CUH

#include "core/Results.h"
#include "gpu/Buffer.cuh"
#include "gpu/Check.cuh"

#include <cmath>
#include <functional>
#include <type_traits>

namespace warplint::validate {

enum class Side { Flagged, Fixed };

/// One comparison at one size. A set-up function fills it in and returns before
/// anything runs, so its lambdas must capture by value.
class Bench {
public:
  /// Prepares for one launch, and then says what is wrong with its result.
  struct Expectation {
    std::function<void()> Before;
    std::function<std::string()> After;
  };

  struct Kernel {
    const void *Function = nullptr;
    std::function<void(int Work)> Launch;
    /// Set if the case times the launch itself; returns milliseconds.
    std::function<double(int Work)> OwnTiming;
    std::vector<Expectation> Expectations;
    size_t ScratchBytes = 0;
  };

  /// With \p Exhaustive every output is compared with the CPU's. Without it, a
  /// sample is, and the rest only has to be written.
  Bench(const Machine &Host, size_t DataBytes, bool Exhaustive)
      : Host(Host), DataBytes(DataBytes), Exhaustive(Exhaustive) {}
  Bench(const Bench &) = delete;
  Bench &operator=(const Bench &) = delete;
  ~Bench();

  /// How many threads fill the data size; a multiple of 1024.
  int threads(size_t BytesPerThread) const;
  /// The side of a square of threads that fills it; a multiple of 32.
  int squareSide(size_t BytesPerThread) const;
  int multiprocessors() const { return Host.Multiprocessors; }

  /// In [0, 1).
  Buffer<float> randomFloats(size_t Count) {
    return Buffer<float>(allocate(Count, Storage::Content::Floats));
  }
  /// In [0, Bound).
  Buffer<int> randomInts(size_t Count, int Bound) {
    return Buffer<int>(allocate(Count, Storage::Content::Integers, Bound));
  }
  /// Poisoned: a kernel that is expected to fill it must write every element.
  template <class T> Buffer<T> output(size_t Count) {
    return Buffer<T>(allocate(Count, Storage::Content::Poison));
  }
  /// Working space of the fixed kernel, which counts against what it saves.
  Buffer<float> scratch(size_t Count) {
    kernel(Side::Fixed).ScratchBytes += Count * sizeof(float);
    return output<float>(Count);
  }

  /// Fills a `__constant__` or `__device__` array.
  template <class T, size_t N> void copyTo(T (&Symbol)[N], Buffer<T> From) {
    check(cudaMemcpyToSymbol(Symbol, From, sizeof(Symbol), 0,
                             cudaMemcpyDeviceToDevice),
          "filling a table");
  }

  /// \p Launch launches \p Function once. After claimGrowth it takes the work,
  /// and may return a time of its own, which then stands in for the events'.
  template <class F, class L> void flagged(F *Function, L Launch) {
    define(Side::Flagged, Function, Launch);
  }
  template <class F, class L> void fixed(F *Function, L Launch) {
    define(Side::Fixed, Function, Launch);
  }

  /// Both at once, for sweeps. A case spells its launches out for the linter.
  template <class F, class... A>
  void compare(F *Flagged, F *Fixed, dim3 Grid, dim3 Block, A... Arguments) {
    flagged(Flagged, [=] { Flagged<<<Grid, Block>>>(Arguments...); });
    fixed(Fixed, [=] { Fixed<<<Grid, Block>>>(Arguments...); });
  }

  /// \p Reference gives the value of each element of \p Out after one launch.
  template <class T, class R>
  void expect(Side Which, Buffer<T> Out, R Reference) {
    expectElements(Which, Out.storage(), std::is_floating_point_v<T>,
                   Reference);
  }
  template <class T, class R> void expect(Buffer<T> Out, R Reference) {
    expect(Side::Flagged, Out, Reference);
    expect(Side::Fixed, Out, Reference);
  }

  /// Judges by device memory instead of time.
  void claimMemory() { Claim = Cost::Memory; }
  /// Judges by how time grows up to \p Work, at which results are verified.
  void claimGrowth(int Work) {
    Claim = Cost::Growth;
    FullWork = Work;
  }

  /// Judges by whether the flagged kernel goes wrong. It must not fault, as
  /// that would end the run.
  void claimWrongResult() { Claim = Cost::Result; }

  Cost claim() const { return Claim; }
  int fullWork() const { return FullWork; }
  Kernel &kernel(Side Which) { return Kernels[static_cast<int>(Which)]; }

  /// Launches each kernel once. Returns the first unmet expectation, if any. A
  /// kernel that is claimed to go wrong is left out.
  std::string verify();
  /// Launches one, and returns what is wrong with its result.
  std::string attempt(Side Which);

private:
  template <class F, class L> void define(Side Which, F *Function, L Launch) {
    kernel(Which).Function = reinterpret_cast<const void *>(Function);
    if constexpr (std::is_invocable_r_v<double, L, int>)
      kernel(Which).OwnTiming = Launch;
    if constexpr (std::is_invocable_v<L, int>)
      kernel(Which).Launch = Launch;
    else
      kernel(Which).Launch = [Launch](int) { Launch(); };
  }

  Storage allocate(size_t Count, Storage::Content Kind, unsigned Bound = 0);
  void expectElements(Side Which, Storage Out, bool IsFloat,
                      std::function<double(int)> Reference);

  const Machine &Host;
  size_t DataBytes;
  bool Exhaustive;
  Cost Claim = Cost::Time;
  int FullWork = 0;
  Kernel Kernels[2];
  std::vector<void *> Allocations;
};

#ifdef __CUDACC_DEBUG__
constexpr bool IsDebugBuild = true;
#else
constexpr bool IsDebugBuild = false;
#endif

} // namespace warplint::validate

/// Makes this file a case: check, tier, pattern, fix and set-up function.
#define WARPLINT_CASE(...)                                                     \
  static const Registration ThisCase(                                          \
      makeCase(__FILE__, IsDebugBuild, __VA_ARGS__))

#endif // WARPLINT_VALIDATION_GPU_BENCH_CUH
