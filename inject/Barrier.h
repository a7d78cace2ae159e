// Holds the program's other threads at the driver's door during a trial. A copy
// or a launch of theirs would be undone when the memory is restored.

#ifndef WARPLINT_INJECT_BARRIER_H
#define WARPLINT_INJECT_BARRIER_H

#include <chrono>
#include <condition_variable>

namespace warplint::inject {

class Barrier {
public:
  /// Around each call of the program's. They may nest.
  void enter() {
    if (Depth++)
      return;
    std::unique_lock Held(Lock);
    Changed.wait(Held, [&] { return !Closed; });
    ++Inside;
  }
  void leave() {
    // The call in which the library is loaded has had no entry.
    if (!Depth)
      return;
    if (--Depth)
      return;
    const std::lock_guard Held(Lock);
    --Inside;
    Changed.notify_all();
  }
  static bool isInCall() { return Depth; }

  /// False if some call has not returned by \p Limit. Either way, `open` must
  /// follow.
  bool close(std::chrono::seconds Limit) {
    std::unique_lock Held(Lock);
    Closed = true;
    return Changed.wait_for(Held, Limit, [&] { return !Inside; });
  }
  void open() {
    const std::lock_guard Held(Lock);
    Closed = false;
    Changed.notify_all();
  }

private:
  static inline thread_local unsigned Depth = 0;
  std::mutex Lock;
  std::condition_variable Changed;
  unsigned Inside = 0;
  bool Closed = false;
};

} // namespace warplint::inject

#endif
