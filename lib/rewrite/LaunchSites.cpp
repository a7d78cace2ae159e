#include "rewrite/LaunchSites.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "rewrite/FixedValues.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

/// The construction that gives the sides, or else the dim3 itself.
static const Expr *shapeIn(const Expr *E) {
  while (true) {
    E = E->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
    const auto *Make = dyn_cast<CXXConstructExpr>(E);
    if (!Make || !Make->getConstructor()->isCopyOrMoveConstructor())
      return E;
    E = Make->getArg(0);
  }
}

static const CXXConstructExpr *sidesIn(const Expr *Shape) {
  const auto *Make = dyn_cast<CXXConstructExpr>(Shape);
  return Make && Make->getNumArgs() == 3 ? Make : nullptr;
}

std::optional<int64_t> LaunchSite::fixedSide(Part Of, unsigned Axis,
                                             WrittenCode &Code) const {
  // The model's value may be one caller's, so the text must show that it holds.
  const Expr *Given = shapeIn(&argument(Of));
  if (const VarDecl *Variable = variableIn(*Given))
    if (const Expr *Value = onlyValueOf(*Variable, Given->getBeginLoc(), Code))
      Given = shapeIn(Value);
  const CXXConstructExpr *Make = sidesIn(Given);
  if (Make && isa<CXXDefaultArgExpr>(Make->getArg(Axis)) &&
      !Code.codeVaries(Make->getSourceRange()))
    return 1;
  if (!Make || !isSettled(*Make->getArg(Axis), Code))
    return std::nullopt;
  for (const Launch &L : Model.WrittenLaunches)
    if (L.Site == &Call)
      return (Of == Grid ? L.Grid : L.Block)[Axis];
  return std::nullopt;
}

std::array<std::string, 3> LaunchSite::sides(Part Of, Editor &Edits,
                                             bool AsFactors) const {
  Edits.allowInArgument(Call);
  const Expr *Given = shapeIn(&argument(Of));
  std::array<std::string, 3> Sides;
  const CXXConstructExpr *Make = sidesIn(Given);
  Edits.Holds.require(Make || isa<DeclRefExpr, MemberExpr>(Given),
                      Given->getBeginLoc(),
                      "this size of a launch is not written out");
  for (const auto &[Axis, Side] : llvm::enumerate(Sides))
    if (Make ? isa<CXXDefaultArgExpr>(Make->getArg(Axis))
             : Axis && fixedSide(Of, Axis, Edits.code()) == 1)
      continue;
    else if (Make)
      Side = AsFactors ? Edits.operand(*Make->getArg(Axis))
                       : Edits.copy(Make->getArg(Axis)->getSourceRange());
    else
      Side = Edits.operand(*Given) + "." + "xyz"[Axis];
  return Sides;
}

/// A launch fails unless its sides suit these attributes. Clang drops one of
/// them, and either may stand under an `#if`, so the file's text counts too.
static void requireFreeSides(const FunctionDecl &Kernel, Proof &Holds) {
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  for (const FunctionDecl *Declared : writtenForm(Kernel).redecls()) {
    const SourceLocation At = Sources.getExpansionLoc(Declared->getLocation());
    const StringRef Text = Sources.getBufferData(Sources.getFileID(At));
    Holds.require(!Declared->hasAttr<CUDAClusterDimsAttr>() &&
                      !Text.contains("__cluster_dims__") &&
                      !Text.contains("__block_size__"),
                  At, "an attribute may restrict its grid or block");
  }
}

void LaunchSite::setSides(Part Of, std::array<std::string, 3> Sides,
                          Editor &Edits) const {
  requireFreeSides(*Model.Kernel, Edits.Holds);
  Edits.allowInArgument(Call);
  SmallVector<std::string, 3> Given(Sides.begin(), Sides.end());
  while (Given.size() > 1 && Given.back().empty())
    Given.pop_back();
  llvm::replace(Given, std::string(), std::string("1"));
  Edits.replace(argument(Of).getSourceRange(),
                Given.size() == 1 ? Given.front()
                                  : "dim3(" + llvm::join(Given, ", ") + ")");
}

std::optional<LaunchSite> siteOf(const Launch &L, const KernelModel &Model,
                                 Proof &Holds) {
  if (!Holds.require(L.Site && L.Site->getDirectCallee() &&
                         chevronArguments(*L.Site).size() > 2 &&
                         !L.Site->containsErrors(),
                     L.Location,
                     L.Location.isValid() ? "this launch does not name the "
                                            "kernel before a <<<"
                                          : "a launch is in another unit"))
    return std::nullopt;
  return LaunchSite(*L.Site, Model);
}

std::vector<LaunchSite> allLaunchSites(const KernelModel &Model,
                                       WrittenCode &Code, Proof &Holds) {
  const SourceManager &Sources = Code.Context.getSourceManager();
  const FunctionDecl &Written = writtenForm(*Model.Kernel);
  const std::string Name = Written.getNameAsString();
  const FileID Home =
      Sources.getFileID(Sources.getExpansionLoc(Written.getLocation()));
  Holds.require(!Model.WrittenLaunches.empty(), Written.getLocation(),
                "no launch of '" + Name + "' was seen");

  std::vector<LaunchSite> Sites;
  llvm::DenseSet<SourceLocation> Known;
  llvm::SmallDenseSet<FileID> Files = {Home, Sources.getMainFileID()};
  for (const Launch &L : Model.WrittenLaunches)
    if (const std::optional<LaunchSite> Site = siteOf(L, Model, Holds))
      if (const SourceLocation At = Sources.getFileLoc(
              Site->Call.getCallee()->IgnoreParenImpCasts()->getExprLoc());
          Known.insert(At).second) {
        Sites.push_back(*Site);
        Files.insert(Sources.getFileID(At));
      }
  for (const FunctionDecl *Declared : Written.redecls()) {
    Known.insert(Declared->getLocation());
    Holds.require(
        Declared == &Written || Sources.isInMainFile(Declared->getLocation()),
        Declared->getLocation(), "this declaration lets other units launch it");
  }
  for (const FileID File : Files)
    for (const SourceLocation At : Code.placesOf(Name, File))
      Holds.require(Known.contains(At), At,
                    "this use of '" + Name +
                        "' is no launch that can be edited");
  if (Written.isExternallyVisible() || Home != Sources.getMainFileID())
    Holds.assume("no other unit launches '" + Name + "'");
  return Sites;
}

} // namespace warplint
