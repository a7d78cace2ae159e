// A kernel's parameters, by the names that a launch record has for them.

#ifndef WARPLINT_INTERPRET_PARAMETERS_H
#define WARPLINT_INTERPRET_PARAMETERS_H

#include "model/KernelModel.h"
#include "wire/Messages.h"

namespace warplint {

struct Parameters {
  /// Each as "NAME:BYTES".
  std::vector<std::string> All;
  /// Whole parameters, and the members that the kernel reads.
  std::vector<std::pair<std::string, wire::Integer>> Integers;
  /// Those that it follows.
  std::vector<wire::Pointer> Pointers;
  /// It writes through other pointers too.
  bool StoresIndirectly = false;
};

Parameters parametersOf(const KernelModel &Model);

} // namespace warplint

#endif
