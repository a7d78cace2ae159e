// What `record` and `try` must know of a unit's source, as plain data.

#ifndef WARPLINT_FINDING_OUTLINE_H
#define WARPLINT_FINDING_OUTLINE_H

#include "finding/Location.h"
#include "record/Formula.h"
#include "record/Record.h"

namespace warplint {

/// One instantiation of a kernel.
struct Signature {
  /// Its comparableName.
  std::string Name;
  Location At;
  /// As a record has them.
  Arguments Parameters;
  std::vector<LaunchFacts> Written;
  /// In its arguments, each with its name.
  std::vector<wire::Integer> Integers;
  Arguments IntegerNames;
  std::vector<wire::Pointer> Pointers;
  bool StoresIndirectly = false;
  /// The plain names of the user's functions that it runs.
  Arguments Functions;
  /// Why it must not be run apart from its program, if it must not.
  std::string Obstacle;
};

struct Outline {
  /// The unit's place among the run's jobs.
  size_t Unit = 0;
  std::vector<Signature> Kernels;
  std::vector<LaunchFormula> Launches;
  /// Each host function, with a hash of all but its launches' sizes.
  std::vector<Note> HostCode;
};

} // namespace warplint

#endif
