#include "engine/Wording.h"
#include "model/Printer.h"
#include "model/Source.h"
#include "rewrite/Exchange.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

std::string withArticle(int64_t N) {
  const std::string Digits = std::to_string(N);
  return (Digits.front() == '8' || N == 11 || N == 18 ? "an " : "a ") + Digits;
}

SourceLocation declaredAt(const VarDecl &Variable) {
  return Variable.getASTContext().getSourceManager().getFileLoc(
      Variable.getLocation());
}

/// The variable through which the user's own code makes an access.
static std::string variableAt(const Point &P) {
  const Expr *E = P.In->InLibrary ? nullptr : dyn_cast<Expr>(P.Node);
  while (E) {
    E = E->IgnoreParenCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return Name->getDecl()->getNameAsString();
    E = isa<MemberExpr, ArraySubscriptExpr, UnaryOperator>(E)
            ? cast<Expr>(*E->child_begin())
            : nullptr;
  }
  return "";
}

Warning aboutBuffer(const Access &A) {
  Warning W;
  W.Subject = A.Target->Name.empty() && A.At.In->Body ? variableAt(A.At)
                                                      : A.Target->Name;
  W.Location = outermostLocation(A.At);
  if (const InlinedCall *Body = A.At.In->Body)
    W.Function = W.Instance = Body->Function;
  W.Sites = {innermostLocation(A.At)};
  W.CountsSites = true;
  if (W.Sites.front() != W.Location)
    W.note(W.Sites.front(), "the access is made here");
  return W;
}

std::string bufferName(const Warning &W) {
  return W.Subject.empty() ? "a global buffer" : "'" + W.Subject + "'";
}

std::string sectorCost(const StridedAccess &S) {
  const bool Guessed =
      S.StrideAssumed || (S.Config.BlockAssumed && S.Config.Block[1] > 1);
  return formatv(
      "a warp's {0} touches {3}{1} memory sectors where {2} would do",
      nameOf(S.MemOp->Kind), S.Cost.Sectors, S.Cost.Ideal,
      Guessed ? "up to " : "");
}

void noteStride(Warning &W, const StridedAccess &S) {
  W.Request = {S.Request.Offsets, static_cast<unsigned>(S.Request.Width),
               S.Cost.Sectors, S.Cost.Ideal, !S.MemOp->isLoad()};
  W.Size["sectors"] = S.Cost.Sectors;
  if (!S.Doubt.empty())
    W.Basis.Doubt = S.Doubt;
  else if (S.PickedByData)
    W.Basis.Doubt = "few lanes may make this access at once";
  else if (S.Is == StridedAccess::Shape::Swapped && S.Config.BlockAssumed &&
           S.Config.Of->LanesCooperate)
    W.Basis.Doubt =
        "its shuffles or votes suggest that the block is shaped for this index";
  if (!S.StrideAssumed)
    W.note(W.Location, "neighbouring threads start " +
                           counted(S.stride(), "byte") + " apart");
  else if (S.RowFromData)
    W.guess("neighbouring threads start a row apart, and rows are "
            "assumed to be long");
  else if (S.StrideText.empty())
    W.guess("neighbouring threads start a run-time stride apart, "
            "which is assumed to be large");
  else
    W.guess("neighbouring threads start '" + S.StrideText +
            "' bytes apart, which is assumed to be large");
  if (S.UnitName)
    W.guess("the view's innermost stride" +
            (S.UnitName->empty() ? "" : ", '" + *S.UnitName + "',") +
            " is assumed to be 1");
  noteAssumedBlock(W, S.Config);
}

void adviseExchange(Warning &W, const StridedAccess &S, unsigned Axis,
                    WrittenCode &Code) {
  const bool GridFits =
      S.Config.From->Grid[0].value_or(INT64_MAX) <= MaxGridDimY;
  Warning::Alternative &Own = W.advise(
      W.Location,
      formatv(GridFits ? "exchange x and {0} in the kernel's thread "
                         "indices, and in its grid"
                       : "exchange x and {0} in threadIdx and blockDim, "
                         "and leave the grid as it is",
              "xyz"[Axis]),
      Remedy{Remedy::Kind::Exchange, {}, {}, Axis});
  Own.KernelWide = true;
  Own.Edit = [Axis, Model = S.Config.Of, &Code] {
    return exchangeAxes(Axis, *Model, Code);
  };
}

bool canExchange(const StridedAccess &S, unsigned Axis) {
  // A warp of a narrower block would still span many rows.
  constexpr int64_t LeastWidth = 4;
  return S.Config.Block[Axis] >= LeastWidth && !S.Config.Of->LanesCooperate;
}

bool canExchangeXAndY(const StridedAccess &S, const KernelModel &Model) {
  return S.Config.Block[0] > 1 && canExchange(S, 1) && Model.UsesThreadAxis[1];
}

/// Whether \p Node reads or writes an element of a Kokkos view of rank 2 or
/// more.
static bool indexesKokkosMatrix(const Stmt *Node) {
  const auto *E = dyn_cast_or_null<Expr>(Node);
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(E))
    E = Assignment->getLHS();
  const auto *Call =
      E ? dyn_cast<CXXOperatorCallExpr>(E->IgnoreParenImpCasts()) : nullptr;
  if (!Call || Call->getNumArgs() < 3)
    return false;
  const CXXRecordDecl *View =
      Call->getArg(0)->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl();
  return View && View->getQualifiedNameAsString() == "Kokkos::View";
}

static bool isBorrowed(const Object &Buffer, const KernelModel &Model) {
  return llvm::any_of(Model.Graph.values(), [&](const Value *V) {
    return V->is(Op::Argument) && V->Base == &Buffer.Whole &&
           llvm::any_of(Model.Launches, [&](const Launch &L) {
             return L.Borrowed.count(parameterOf(V->Imm));
           });
  });
}

void adviseLayout(Warning &W, const StridedAccess &S, const KernelModel &Model,
                  std::string Text, Remedy::Kind Is, bool IsOwn) {
  if (S.MemOp->Target->FixedLayout) {
    if (W.Alternatives.empty())
      W.Basis.Doubt =
          "only another layout would help, and this one is stated to be fixed";
    return;
  }
  Warning::Alternative &Own =
      W.advise(W.Location, std::move(Text), Remedy{Is, {S.MemOp}});
  Own.ChangesLayout = Own.JoinsAlike = true;
  // A record's declaration shows that its layout is the project's own.
  Own.OthersDepend =
      !IsOwn && !S.IsRecord && isBorrowed(*S.MemOp->Target, Model);
}

bool adviseViewLayout(Warning &W, const StridedAccess &S,
                      const KernelModel &Model, Remedy::Kind Is) {
  if (!indexesKokkosMatrix(S.MemOp->At.Node))
    return false;
  adviseLayout(
      W, S, Model,
      "give the view the layout in which the thread's own index is "
      "contiguous: LayoutLeft for its first index, LayoutRight for its last",
      Is, /*IsOwn=*/true);
  return true;
}

void noteAssumedBlock(Warning &W, const Configuration &Config) {
  W.Config = Config;
  if (!Config.BlockAssumed)
    return;
  const auto [X, Y, Z] = Config.Block;
  W.guess(formatv("a block of {0} threads is assumed, as no launch "
                  "that was seen fixes its shape",
                  Z > 1   ? formatv("{0}x{1}x{2}", X, Y, Z).str()
                  : Y > 1 ? formatv("{0}x{1}", X, Y).str()
                          : std::to_string(X)));
}

} // namespace warplint
