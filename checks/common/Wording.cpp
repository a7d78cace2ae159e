#include "checks/common/Wording.h"
#include "model/Source.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

std::string counted(int64_t N, StringRef Noun) {
  return formatv("{0:N} {1}{2}", N, Noun, N == 1 ? "" : "s");
}

SourceLocation declaredAt(const VarDecl &Variable) {
  return Variable.getASTContext().getSourceManager().getFileLoc(
      Variable.getLocation());
}

Warning aboutBuffer(const Access &A) {
  Warning W;
  W.Subject = A.Target->Name;
  W.Location = outermostLocation(A.At);
  W.Sites = {innermostLocation(A.At)};
  W.Accesses = {W.Sites.front()};
  if (W.Sites.front() != W.Location)
    W.note(W.Sites.front(), "the access is made here");
  return W;
}

std::string bufferName(const Warning &W) {
  return W.Subject.empty() ? "a global buffer" : "'" + W.Subject + "'";
}

std::string sectorCost(const StridedAccess &S) {
  return formatv("a warp's {0} touches {1} memory sectors where {2} would do",
                 S.MemOp->isLoad() ? "load" : "store", S.Cost.Sectors,
                 S.Cost.Ideal);
}

void noteStride(Warning &W, const StridedAccess &S) {
  W.Request = S.Request;
  W.Predicted = S.Cost.Sectors;
  W.Ideal = S.Cost.Ideal;
  W.Figures["sectors"] = S.Cost.Sectors;
  W.Stores = !S.MemOp->isLoad();
  if (!S.StrideAssumed)
    W.note(W.Location, "neighbouring threads start " +
                           counted(S.stride(), "byte") + " apart");
  else if (S.StrideText.empty())
    W.note(W.Location, "neighbouring threads start a run-time stride apart, "
                       "which is assumed to be large");
  else
    W.note(W.Location, "neighbouring threads start '" + S.StrideText +
                           "' bytes apart, which is assumed to be large");
  noteAssumedBlock(W, S.Config);
}

void noteAssumedBlock(Warning &W, const Configuration &Config) {
  if (!Config.BlockAssumed)
    return;
  const auto [X, Y, Z] = Config.Block;
  W.note(W.Location,
         formatv("a block of {0} threads is assumed, as no launch in this "
                 "file fixes its shape",
                 Z > 1   ? formatv("{0}x{1}x{2}", X, Y, Z).str()
                 : Y > 1 ? formatv("{0}x{1}", X, Y).str()
                         : std::to_string(X)));
}

} // namespace warplint
