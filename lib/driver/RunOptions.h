// What a run lints, and how.

#ifndef WARPLINT_DRIVER_RUNOPTIONS_H
#define WARPLINT_DRIVER_RUNOPTIONS_H

#include "project/Project.h"
#include "support/Workers.h"
#include "target/Gpu.h"

namespace warplint {

struct RunOptions {
  Request Inputs;
  std::string Checks;
  bool Pedantic = false, SystemHeaders = false;
  std::optional<double> MinGain;
  std::optional<Gpu> Target;
  bool NoCache = false, Compile = false;
  /// The kernel whose model to put in the report, or "" for all.
  std::optional<std::string> Dump;
  WorkerLimits Limits;
  /// Counted from 1.
  unsigned Shard = 1, Shards = 1;
};

} // namespace warplint

#endif
