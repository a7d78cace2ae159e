// Counts every launch, and times as many as it can afford.
//
// Tracing adds about 3 us to a launch, which is much in a program that its
// launches bound. So tracing has a budget that grows with the wall clock. A
// program of long kernels never spends it, and another is traced in bursts. A
// new kind of launch is always traced.

#ifndef WARPLINT_INJECT_RECORDER_H
#define WARPLINT_INJECT_RECORDER_H

#include "inject/Kernels.h"
#include <atomic>
#include <chrono>
#include <deque>
#include <memory>

namespace warplint::inject {

class Recorder {
public:
  struct Row {
    wire::Row Is;
    const Kernel *Of = nullptr;
    uint64_t Traced = 0;
    bool Changed = false;
  };
  /// The kernels of one call: a launch has one, and a graph many.
  using Batch = std::shared_ptr<const std::vector<Row *>>;

  explicit Recorder(Channel &Command) : Command(Command) {}

  /// The row that counts \p L. It lives as long as the process.
  const Batch &rowFor(const Kernel &Of, const Launch &L);
  /// Call it at the entry of the call with \p Correlation.
  void launched(const Batch &Rows, uint32_t Correlation);
  /// That call has failed.
  void withdraw(const Batch &Rows, uint32_t Correlation);
  void timed(const cupti::KernelActivity &Run);

  /// The next launch may turn it on again.
  void setTracing(bool On);
  /// Sends the rows that have changed.
  void flush();

private:
  using Key = std::vector<int64_t>;
  struct Awaited {
    Batch Rows;
    size_t Left = 0;
  };

  bool shouldTrace(const std::vector<Row *> &Rows);
  void markChanged(Row &R);

  Channel &Command;
  std::mutex Lock, Switching, Flushing;
  std::deque<Row> All;
  std::vector<Row *> Unsent;
  /// By its number.
  std::deque<std::map<Key, Batch>> ByKernel;
  /// The key that is being looked up, kept so that a launch allocates nothing.
  Key Words;
  std::unordered_map<uint32_t, Awaited> ByCorrelation;

  std::atomic<bool> Tracing = false;
  /// In launches.
  double Budget = 0;
  unsigned Calls = 0;
  std::chrono::steady_clock::time_point Topped;
};

} // namespace warplint::inject

#endif
