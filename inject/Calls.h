// What each of the driver's functions means to a record or a trial.

#ifndef WARPLINT_INJECT_CALLS_H
#define WARPLINT_INJECT_CALLS_H

#include "inject/Kernels.h"

namespace warplint::inject {

struct CallKind {
  enum Action : uint8_t {
    // A record needs these.
    Launch,
    LaunchCooperative,
    LaunchEx,
    BeginCapture,
    EndCapture,
    Instantiate,
    UpdateGraph,
    LaunchGraph,
    DestroyGraph,
    // A trial needs the rest too.
    Allocate,
    AllocateInStream,
    AllocateFromPool,
    /// The call gives an address, and the driver knows the size.
    Locate,
    Register,
    Map,
    Unmap,
    Free,
    Forbid,
    Other,
    /// It only waits or asks, and may do so for long.
    Passive
  };

  Action Does = Passive;
  /// A null stream is the thread's own.
  bool PerThread = false;
  /// For Forbid.
  const char *Why = nullptr;
};

/// \p Name is as CUPTI has it, such as "cuLaunchKernel_ptsz".
CallKind classify(std::string_view Name);

/// The \p Index th argument of a call whose arguments so far are words.
template <typename T> T word(const cupti::Call &Call, size_t Index) {
  static_assert(sizeof(T) == sizeof(Address));
  return static_cast<const T *>(Call.Arguments)[Index];
}

Launch launchOf(const cupti::Call &Call, const CallKind &Kind);

} // namespace warplint::inject

#endif
