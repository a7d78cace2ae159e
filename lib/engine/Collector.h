// Keeps one rule's findings from kernel to kernel, as plain data.

#ifndef WARPLINT_ENGINE_COLLECTOR_H
#define WARPLINT_ENGINE_COLLECTOR_H

#include "engine/Coverage.h"
#include "engine/Warning.h"
#include <set>

namespace warplint {

class KernelCheck;

class Collector {
public:
  explicit Collector(KernelCheck &Check) : Check(Check) {}

  /// Call it for every model, whether it has a warning or not.
  void count(const KernelModel &Model);
  /// \p Warnings are those of one model, or of the host code.
  void add(std::vector<Warning> Warnings);
  /// One for each cause, and any that might speak for it under other options.
  std::vector<Finding> finish(const Coverage &Covered);

private:
  /// A cause as one kernel has it.
  struct Sighting {
    Finding Found;
    const clang::FunctionDecl *Instance = nullptr;
    std::set<clang::SourceLocation> Counted;
  };

  Finding record(Warning W);
  Finding merge(std::vector<Sighting> &Same);
  const std::string &nameOf(const clang::FunctionDecl &Instance);

  KernelCheck &Check;
  std::map<Warning::Cause, std::vector<Sighting>> Causes;
  /// Of each kernel, lambda and functor, by its place.
  llvm::DenseMap<clang::SourceLocation,
                 llvm::SmallPtrSet<const clang::FunctionDecl *, 2>>
      Instances;
  llvm::DenseMap<const clang::FunctionDecl *, std::string> Names;
};

} // namespace warplint

#endif
