// Host clocks that are read around a launch without waiting for it.

#ifndef WARPLINT_HOST_HOSTTIMING_H
#define WARPLINT_HOST_HOSTTIMING_H

#include "dialect/ParseLog.h"
#include <map>

namespace clang {
class CXXRecordDecl;
class Stmt;
} // namespace clang

namespace warplint {

/// Each is a call in one function, which may lead to the clock or the launch.
struct UnwaitedLaunch {
  const clang::Stmt *Start = nullptr, *Launch = nullptr, *Stop = nullptr;
  /// The whole statement that has Stop.
  const clang::Stmt *StopStatement = nullptr;
  /// Null if it is launched through a pointer.
  const clang::FunctionDecl *Kernel = nullptr;
};

/// Follows host code in order. Whatever may wait for the device is taken to: a
/// wait on any path, and every call that is not known to return at once.
class HostTiming {
public:
  explicit HostTiming(const ParseLog &Log) : Log(Log) {}

  const std::vector<UnwaitedLaunch> &
  unwaitedIn(const clang::FunctionDecl &Function) {
    return summarize(Function).Found;
  }

private:
  /// What a call to a function does.
  struct Summary {
    bool ReadsClock = false, WaitsBeforeClock = false, Waits = false;
    /// It subtracts an earlier time from the clock's.
    bool Subtracts = false;
    bool Launches = false, LeavesRunning = false;
    const clang::FunctionDecl *Kernel = nullptr;
    std::vector<UnwaitedLaunch> Found;
  };
  class Walker;

  /// \p This is the class that a method's object was made as, if known.
  const Summary &summarize(const clang::FunctionDecl &Function,
                           const clang::CXXRecordDecl *This = nullptr);

  const ParseLog &Log;
  std::map<std::pair<const clang::FunctionDecl *, const clang::CXXRecordDecl *>,
           Summary>
      Summaries;
  unsigned Depth = 0;
};

} // namespace warplint

#endif
