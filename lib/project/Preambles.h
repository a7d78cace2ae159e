// Precompiles the headers that many units start with.

#ifndef WARPLINT_PROJECT_PREAMBLES_H
#define WARPLINT_PROJECT_PREAMBLES_H

#include "project/Cache.h"
#include "project/Project.h"
#include "project/Workers.h"

namespace clang {
class CompilerInstance;
class Decl;
class Preprocessor;
} // namespace clang

namespace warplint {

struct Preamble {
  /// Of the precompiled header; empty if the unit has none.
  std::string Path;
  /// What it was made from, which a unit that uses it does not read again.
  std::string Manifest;
  /// Clang's numbers for what loadRoots returns.
  std::string Roots;
  /// For watchEarlyHeaders, if it reads libraries earlier than the unit would.
  std::string Early;

  /// Its declarations at namespace scope that are the user's own, or templates
  /// of kernels. Loading all to find those takes longer than a small unit does.
  std::vector<clang::Decl *> loadRoots(clang::CompilerInstance &User) const;
};

/// Is called before a preamble is parsed.
using PreprocessorSetup = void (*)(clang::Preprocessor &);

using Preambles = std::vector<std::shared_ptr<const Preamble>>;

/// Finds or builds preambles for each of \p Wanted, to be tried in order. The
/// last is empty. Code with errors is never precompiled, so every unit sees its
/// own.
std::vector<Preambles> preparePreambles(llvm::ArrayRef<const Job *> Wanted,
                                        Cache &Store,
                                        const WorkerLimits &Limits,
                                        PreprocessorSetup Setup);

} // namespace warplint

#endif
