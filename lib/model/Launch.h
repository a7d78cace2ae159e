// What one launch says about a kernel's block and arguments.

#ifndef WARPLINT_MODEL_LAUNCH_H
#define WARPLINT_MODEL_LAUNCH_H

#include "clang/Basic/SourceLocation.h"
#include <array>
#include <optional>
#include <vector>

namespace warplint {

struct Launch {
  clang::SourceLocation Location;
  std::array<std::optional<int64_t>, 3> Block;
  std::vector<std::optional<int64_t>> Arguments;
  /// Its function reads a timer before it and after it.
  bool Timed = false;
};

} // namespace warplint

#endif
