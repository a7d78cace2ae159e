// The limits that a launch must keep to, on every GPU.

#ifndef WARPLINT_CHECKS_INVALID_LAUNCH_LIMITS_H
#define WARPLINT_CHECKS_INVALID_LAUNCH_LIMITS_H

#include "host/LaunchContext.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

struct Breach {
  std::string Problem, Advice;
  /// Those that the host might test before it launches.
  llvm::SmallVector<int64_t, 2> Numbers;
};

class LaunchLimits {
public:
  explicit LaunchLimits(llvm::ArrayRef<const clang::FunctionDecl *> Hosts)
      : Hosts(Hosts) {}

  std::optional<Breach> breachBy(LaunchContext &Host,
                                 const clang::FunctionDecl &Kernel);

private:
  void findRequests();
  bool mayHaveOptedIn(const clang::FunctionDecl &Kernel);

  llvm::ArrayRef<const clang::FunctionDecl *> Hosts;
  /// The kernels that cudaFuncSetAttribute may be given.
  std::optional<llvm::DenseSet<const clang::Decl *>> Asked;
};

} // namespace warplint

#endif
