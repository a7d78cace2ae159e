// What the host code around one launch says of it, beyond the Launch itself:
// sizes that no GPU accepts, its memory, and the conditions on the way to it.

#ifndef WARPLINT_HOST_LAUNCHCONTEXT_H
#define WARPLINT_HOST_LAUNCHCONTEXT_H

#include "dialect/ParseLog.h"
#include "host/HostValues.h"
#include "host/LaunchCall.h"

namespace warplint {

class LaunchContext {
public:
  /// \p Made must have its Chain.
  LaunchContext(const Launch &Made, HostValues &Values);

  Launch::Shape grid() { return shape(Call.Grid); }
  Launch::Shape block() { return shape(Call.Block); }
  std::optional<int64_t> sharedBytes();
  /// By the slots of the parameters that are pointers.
  std::map<int64_t, int64_t> allocations();

  /// False if a condition on the way rules out the values that it has. In a
  /// loop, those are the first trip's. False too if an error leaves them in
  /// doubt.
  bool mayHappen(const ParseLog &Log);
  /// After mayHappen, whether a condition on the way compares \p Number with
  /// something that is not known, such as a limit of the device.
  bool isTested(int64_t Number) const {
    return llvm::is_contained(Tested, Number);
  }

private:
  Launch::Shape shape(const LaunchCall::Shape &Of);
  std::optional<bool> test(const clang::Expr *Condition, const HostScope &In);
  bool leadsTo(const clang::Stmt &Outer, const clang::Stmt &Inner,
               const HostScope &In);
  bool selects(const clang::SwitchStmt &Switch, const clang::Stmt &Inner,
               const HostScope &In);
  bool alwaysLeaves(const clang::Stmt *S, const HostScope &In, bool Breaks);

  const Launch &Made;
  HostValues &Values;
  const LaunchCall Call;
  const std::vector<HostScope> Scopes;
  llvm::SmallVector<int64_t> Tested;
};

} // namespace warplint

#endif
