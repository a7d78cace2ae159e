// What a run lints, and how.

#ifndef WARPLINT_DRIVER_RUNOPTIONS_H
#define WARPLINT_DRIVER_RUNOPTIONS_H

#include "project/Project.h"
#include "record/Record.h"
#include "support/Workers.h"
#include "target/Gpu.h"

namespace warplint {

/// Asks for models in the report.
struct DumpRequest {
  /// Empty for all.
  std::string Kernel;
  bool AsJson = false;
};

struct RunOptions {
  Request Inputs;
  std::string Checks;
  bool Pedantic = false, SystemHeaders = false;
  std::optional<double> MinGain;
  std::optional<Gpu> Target;
  /// In place of the one that the project names.
  SharedRecord Launches;
  bool NoCache = false, Compile = false, Outlines = false;
  std::optional<DumpRequest> Dump;
  WorkerLimits Limits;
  /// Counted from 1.
  unsigned Shard = 1, Shards = 1;
};

} // namespace warplint

#endif
