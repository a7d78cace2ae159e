// Barriers and whatever else orders threads, with the scope of each.

#include "ast/SourceQueries.h"
#include "interpret/Interpreter.h"

using namespace clang;

namespace warplint {

void Interpreter::sync(SyncKind Kind, const Stmt *Node, const Value *Mask,
                       const Value *Result) {
  if (Now.Reachable)
    Model.Syncs.push_back({Kind, here(Node), Mask, Result});
}

/// The threads of the cooperative group that comes first in \p Arguments, if it
/// is a tile.
static int64_t tileThreads(ArrayRef<const Expr *> Arguments) {
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Arguments.front()->getType()->getAsCXXRecordDecl());
  return Tile && Tile->getTemplateArgs()[0].getKind() ==
                     TemplateArgument::Integral
             ? Tile->getTemplateArgs()[0].getAsIntegral().getExtValue()
             : 0;
}

void Interpreter::syncAtBuiltin(const Call &C,
                                ArrayRef<const Value *> Arguments,
                                const Value *Result) {
  const StringRef Name = C.Callee->getName();
  const Value *First = Arguments.empty() ? nullptr : Arguments.front();
  if (Name == "keep" || Name == "__nanosleep" || Name == "__activemask")
    return;
  if (Name.starts_with("__syncthreads"))
    sync(SyncKind::Block, C.Node, nullptr, Result);
  else if (Name == "__syncwarp" || Name == "__nvvm_bar_warp_sync")
    sync(SyncKind::Warp, C.Node, First);
  else if (Name.starts_with("__threadfence"))
    sync(SyncKind::Fence, C.Node);
  else if (Name.starts_with("__nvvm_bar"))
    sync(Arguments.size() == 1 ? SyncKind::Block : SyncKind::Unknown, C.Node);
  else if (Name.ends_with("_sync"))
    sync(SyncKind::Lanes, C.Node, First);
  else
    sync(First && tileThreads(C.Arguments) > WarpSize ? SyncKind::Unknown
                                                      : SyncKind::Lanes,
         C.Node);
}

// The user's own function may have a barrier in it. Of the toolkit's, the names
// tell.
void Interpreter::syncAtUnseenCall(const Call &C) {
  const StringRef Name =
      C.Callee && C.Callee->getIdentifier() ? C.Callee->getName() : "";
  if (isa<CUDAKernelCallExpr>(C.Node))
    return;
  if ((C.Callee && C.Callee->isNoReturn()) || Name.contains("__assert") ||
      Name.ends_with("trap"))
    sync(SyncKind::Trap, C.Node);
  else if (!C.Callee ||
           (!C.Callee->getBuiltinID() && !isInLibrary(*C.Callee)) ||
           Name.contains("bar") || Name.contains("cluster"))
    sync(SyncKind::Unknown, C.Node);
  else if (Name.contains("mma") || Name.contains("sync"))
    sync(SyncKind::Lanes, C.Node);
}

void Interpreter::syncAtPtx(const PtxInstruction &I,
                            ArrayRef<const Value *> Operands,
                            const Stmt *Node) {
  const bool Always = I.Predicate.empty();
  if (I.Opcode == "bar" || I.Opcode == "barrier") {
    if (I.has("warp"))
      sync(SyncKind::Warp, Node,
           Always && !Operands.empty() ? Operands.front() : nullptr);
    else
      sync(Always && I.has("sync") && Operands.size() == 1 ? SyncKind::Block
                                                           : SyncKind::Unknown,
           Node);
  } else if (I.Opcode == "fence" || I.Opcode == "membar") {
    sync(SyncKind::Fence, Node);
  } else if (I.Opcode == "trap" && Always) {
    sync(SyncKind::Trap, Node);
  } else if (I.has("bulk") || I.has("mbarrier") ||
             llvm::is_contained({"mbarrier", "bra", "brx", "call", "exit",
                                 "ret", "wgmma", "tcgen05"},
                                I.Opcode)) {
    sync(SyncKind::Unknown, Node);
  } else if (I.has("sync") || I.Opcode == "shfl" || I.Opcode == "vote") {
    sync(SyncKind::Lanes, Node);
  }
}

} // namespace warplint
