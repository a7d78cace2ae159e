// Makes one finding of many sightings.
//
// A cause is seen in each access, instantiation and unit that has it. Say that
// `k<1>` gains 1.0x from a fix and `k<2>` 6x. The finding then has the message,
// advice and gain of `k<2>`, the sites of both, and an edit only if both have
// the same one.

#ifndef WARPLINT_FINDING_MERGE_H
#define WARPLINT_FINDING_MERGE_H

#include "finding/Finding.h"

namespace warplint {

template <typename T> void sortUnique(std::vector<T> &List) {
  llvm::sort(List);
  List.erase(llvm::unique(List), List.end());
}

/// Who speaks, of sightings that weigh the same.
enum class Tie : uint8_t {
  /// For those of one kernel, which come in program order.
  First,
  /// By place and text, so that their order does not matter.
  Content,
};

/// \p Same have one cause. The speaker's sites stay first.
Finding mergeSightings(std::vector<Finding> Same, Tie Break);

/// Whether \p Sighting adds to the figures and the fix of \p Merged. A small
/// case does not, beside one that is not.
bool countsToward(const Finding &Sighting, const Finding &Merged);

/// Merges those with one cause, joins those that one edit ends, and sorts them
/// by place, with bugs first.
std::vector<Finding> conclude(std::vector<Finding> All);

} // namespace warplint

#endif
