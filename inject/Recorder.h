// Counts every launch, and times as many as it can afford.
//
// Tracing adds about 3 us to a launch, which is much in a program that its
// launches bound. So tracing has a budget that grows with the wall clock. A
// program of long kernels never spends it, and another is traced in bursts. A
// new kind of launch is always traced.
//
// A framework runs so much code between two launches that each finds the CPU's
// caches cold, and a search for its row takes over 1 us. So between the bursts,
// a launch that repeats an earlier one is counted in one line of a flat table.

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
  /// Counts \p L and returns its row if that is quick; otherwise returns null.
  const Batch *repeated(const Launch &L);
  /// Lets `repeated` count launches like \p L, for which rowFor gave \p Rows.
  void expectRepeats(const Launch &L, const Batch &Rows);
  /// The driver may now give the same handles to other kernels.
  void forgetHandles();
  /// A call that was counted has failed.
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

  struct alignas(64) Repeat {
    Handle Function = nullptr;
    wire::Shape Size;
    const Batch *Rows = nullptr;
    /// Those that the row does not have yet.
    uint64_t Launches = 0;
  };
  static constexpr unsigned RepeatBits = 9;

  Repeat &slotOf(const Launch &L);
  void addToRow(Repeat &Seen);
  bool shouldTrace(const std::vector<Row *> &Rows);
  void markChanged(Row &R);

  Channel &Command;
  std::mutex Lock;
  std::atomic<bool> Tracing = false;
  unsigned RepeatCalls = 0;
  std::array<Repeat, 1 << RepeatBits> Repeats;

  std::mutex Switching, Flushing;
  std::deque<Row> All;
  std::vector<Row *> Unsent;
  /// By its number.
  std::deque<std::map<Key, Batch>> ByKernel;
  /// The key that is being looked up, kept so that a launch allocates nothing.
  Key Words;
  std::unordered_map<uint32_t, Awaited> ByCorrelation;

  /// In launches.
  double Budget = 0;
  std::chrono::steady_clock::time_point Topped;
};

} // namespace warplint::inject

#endif
