// Finds the launches in host code.

#ifndef WARPLINT_HOST_LAUNCHES_H
#define WARPLINT_HOST_LAUNCHES_H

#include "host/DeadCalls.h"
#include "host/HostValues.h"
#include "host/LaunchCall.h"
#include "model/Launch.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

/// By the kernel's canonical declaration.
using LaunchMap =
    llvm::MapVector<const clang::FunctionDecl *, std::vector<Launch>>;

/// Finds `<<<>>>`, cudaLaunchKernel and its kin, and calls that are given a
/// kernel, a grid and a block. A launch that depends on its function's
/// parameters is listed for each chain of calls that leads to it.
class LaunchFinder {
public:
  /// Reads \p Function, its lambdas, and the libraries' templates that it
  /// instantiates with the user's types.
  void add(const clang::FunctionDecl &Function);
  /// Call it after the last `add`.
  LaunchMap find();
  /// Those that the functions read mention, whether or not a launch is seen.
  llvm::ArrayRef<const clang::FunctionDecl *> kernelsNamed() const {
    return Mentioned;
  }

private:
  /// To the questions that `describe` asks, in its order.
  using Answers = std::vector<HostValue>;
  using Place = HostPlace;

  void read(const clang::FunctionDecl &Function,
            llvm::SmallVectorImpl<const clang::FunctionDecl *> &Pending);
  /// \p Chain starts at the launch, and goes on with calls that lead to it.
  void resolve(const LaunchCall &S, std::vector<Place> &Chain, unsigned &Budget,
               std::map<const clang::FunctionDecl *, Answers> Known = {});
  bool describe(const LaunchCall &S, const clang::FunctionDecl &Kernel,
                const HostScope &In, Launch &L, Answers &Known);
  bool isUnreachable(const Place &Call, unsigned Depth = 0);
  bool isBorrowed(const clang::Expr &Buffer, unsigned Depth = 0) const;

  HostValues Values;
  DeadCalls Dead;
  llvm::DenseMap<const clang::Expr *, bool> Unreachable;
  llvm::DenseSet<const clang::FunctionDecl *> Seen;
  /// By the definition.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Place>> Callers;
  llvm::DenseMap<const clang::FunctionDecl *, Place> Enclosing;
  /// Launches, and calls that may be wrappers of one.
  std::vector<Place> Launching, Wrapping;
  /// Calls between two timers, and calls through which a kernel was followed.
  llvm::DenseSet<const clang::Expr *> Timed, Followed;
  std::vector<const clang::FunctionDecl *> Mentioned;
  LaunchMap Found;
};

} // namespace warplint

#endif
