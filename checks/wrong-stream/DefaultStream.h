// Work that a function puts on the default stream, though it has another.

#ifndef WARPLINT_CHECKS_WRONG_STREAM_DEFAULTSTREAM_H
#define WARPLINT_CHECKS_WRONG_STREAM_DEFAULTSTREAM_H

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

/// A launch, or a call that clears or copies without waiting.
struct StreamWork {
  const clang::CallExpr *Call = nullptr;
  /// Those that are written in the call, or in the `<<<>>>`.
  llvm::ArrayRef<const clang::Expr *> Arguments;
  /// That of the stream among them.
  unsigned Place = 0;

  /// Null if none is written.
  const clang::Expr *stream() const {
    return Place < Arguments.size() ? Arguments[Place] : nullptr;
  }
};

struct StrayWork {
  std::vector<StreamWork> Work;
  /// The function's parameter, or else the stream of its other work. With
  /// neither, it is PyTorch's current stream.
  const clang::ParmVarDecl *Parameter = nullptr;
  const clang::Expr *Used = nullptr;
  /// Something else on the default stream, which counts on that work's place.
  const clang::CallExpr *Follower = nullptr;
};

class DefaultStreams {
public:
  explicit DefaultStreams(llvm::ArrayRef<const clang::FunctionDecl *> Hosts);

  /// Reads \p Function with its lambdas.
  std::optional<StrayWork> strayIn(const clang::FunctionDecl &Function);

private:
  /// Whether the default stream is ordered with \p Stream, as far as this unit
  /// shows.
  bool isBlocking(const clang::Expr &Stream, unsigned Depth = 0) const;
  bool isBlocking(const clang::ValueDecl &Holder, unsigned Depth = 0) const;
  bool findStream(const clang::FunctionDecl &Function,
                  llvm::ArrayRef<StreamWork> All, StrayWork &Found) const;
  /// With \p After, a wait for one stream does not count.
  bool orders(const clang::CallExpr &Call, bool After, unsigned Depth = 0);

  /// The variables and members that streams are created in, and whether all
  /// those are blocking.
  llvm::DenseMap<const clang::Decl *, bool> Created;
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::Expr *>> Given;
  llvm::DenseMap<std::pair<const clang::Decl *, unsigned>, bool> Ordering;
};

} // namespace warplint

#endif
