// What the preprocessor does in a unit, learnt without parsing it.

#ifndef WARPLINT_FRONTEND_TRACE_H
#define WARPLINT_FRONTEND_TRACE_H

#include "flags/Job.h"
#include "frontend/Cache.h"
#include "frontend/Prefixes.h"
#include "support/Workers.h"

namespace warplint {

/// Empty if the unit could not be preprocessed, which its lint will explain.
struct Trace {
  /// An `#include` that is active.
  struct Include {
    /// Without its quotes or brackets.
    std::string Name;
    /// The file that has it, and the one that it leads to or "", as they are
    /// spelled but absolute.
    std::string From, Found;
    /// The folder of the search path that has it; "" if it lies beside From.
    std::string Folder;
    bool Quoted = false, FromSystem = false, ToSystem = false;
  };

  /// Those in the user's files and the command, and all that were not found.
  std::vector<Include> Includes;
  /// From the shortest, which is the CUDA prelude alone.
  std::vector<Prefix> Prefixes;
  /// Of all that it has read. Empty without a cache.
  std::string Manifest;
};

struct Tracer {
  /// May be null.
  Cache *Store = nullptr;
  /// Without them, units are traced in this process.
  std::optional<WorkerLimits> Limits;

  std::vector<Trace> run(llvm::ArrayRef<const Job *> Units) const;
  /// Enough to give the Prefixes. Units that start with the same directives
  /// share one trace of those. This needs the Store.
  std::vector<Trace> runStarts(llvm::ArrayRef<const Job *> Units) const;
};

} // namespace warplint

#endif
