// The connection to the warplint command, which all threads share.

#ifndef WARPLINT_INJECT_CHANNEL_H
#define WARPLINT_INJECT_CHANNEL_H

#include "wire/Socket.h"
#include <mutex>

namespace warplint::inject {

class Channel {
public:
  explicit Channel(wire::Socket Line) : Line(std::move(Line)) {}

  void tell(const wire::Message &What) {
    const std::lock_guard Held(Lock);
    Line.send(What);
  }

  /// If the command is gone, the answer is empty and the program goes on.
  template <typename Answer> Answer ask(const wire::Message &What) {
    const std::lock_guard Held(Lock);
    Line.send(What);
    return Line.receive<Answer>().value_or(Answer());
  }

  /// For the child of a fork, which has no other thread to release the lock.
  void abandon() { Line.close(); }

private:
  std::mutex Lock;
  wire::Socket Line;
};

} // namespace warplint::inject

#endif
