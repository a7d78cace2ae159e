// Work that reaches no observable effect, and that nobody meant to drop.

#ifndef WARPLINT_CHECKS_UNSTORED_RESULT_DEADWORK_H
#define WARPLINT_CHECKS_UNSTORED_RESULT_DEADWORK_H

#include "model/KernelModel.h"

namespace warplint {

/// Operations that feed one another, and nothing else.
struct DeadWork {
  /// In program order, without the index arithmetic around them.
  std::vector<const Work *> Parts;
  /// The outermost call or statement that is deleted with them, in the first
  /// function that stays.
  Point Anchor;
  unsigned Loads = 0;
  /// A rough count of arithmetic instructions, for one pass over the text.
  unsigned Operations = 0;
  /// The outermost loop that repeats them.
  const Loop *Repeated = nullptr;

  /// Where the result ends up, and the write that puts it there.
  const Object *Holder = nullptr;
  Point LastWrite;
  const FalseSink *Sink = nullptr;
  /// A use of Holder in code that is switched off.
  clang::SourceLocation SwitchedOffUse;
  bool BetweenClocks = false;
  /// The kernel does nothing but synchronise and read clocks.
  bool WholeKernel = false;
};

/// In a kernel that does other useful work, these are normal and left out:
/// what only switched-off code needs, the unused inputs and outputs of a helper
/// that stays, and the unused parts of an aggregate.
std::vector<DeadWork> findDeadWork(const KernelModel &Model);

} // namespace warplint

#endif
