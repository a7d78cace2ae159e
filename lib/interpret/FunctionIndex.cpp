#include "interpret/FunctionIndex.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {
namespace {

/// Checks that every jump lands on a statement of a block that encloses it,
/// which is what the interpreter can follow.
class JumpScanner {
public:
  explicit JumpScanner(FunctionInfo &Info) : Info(Info) {}

  bool scan(const Stmt *S, bool TakesCases = false) {
    if (!S || isa<Expr>(S))
      return true;
    if (isa<IndirectGotoStmt>(S) || (isa<SwitchCase>(S) && !TakesCases))
      return false;
    if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
      if (Passed.contains(Goto->getLabel()))
        Info.LoopLabels.insert(Goto->getLabel());
      return llvm::is_contained(Visible, Goto->getLabel());
    }
    if (const auto *Label = dyn_cast<LabelStmt>(S))
      Passed.insert(Label->getDecl());
    if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      return isa<CompoundStmt>(Switch->getBody())
                 ? scanBlock(*Switch->getBody(), true)
                 : scan(Switch->getBody(), true);
    if (isa<CompoundStmt>(S))
      return scanBlock(*S, false);
    return llvm::all_of(S->children(), [&](const Stmt *Child) {
      return scan(Child, TakesCases && isa<SwitchCase, LabelStmt>(S));
    });
  }

private:
  bool scanBlock(const Stmt &Block, bool TakesCases) {
    const size_t Outer = Visible.size();
    for (const Stmt *Child : Block.children())
      while (const auto *Label = dyn_cast<LabelStmt>(Child)) {
        Visible.push_back(Label->getDecl());
        Child = Label->getSubStmt();
      }
    const bool Regular = llvm::all_of(Block.children(), [&](const Stmt *Child) {
      return scan(Child, TakesCases);
    });
    Visible.truncate(Outer);
    return Regular;
  }

  FunctionInfo &Info;
  SmallVector<const LabelDecl *> Visible;
  llvm::SmallPtrSet<const LabelDecl *, 4> Passed;
};

/// nvcc lets a method's definition omit its declaration's `__device__`. Clang
/// then keeps the body on a second, invalid declaration.
const FunctionDecl *findTwinDefinition(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (!Method)
    return nullptr;
  const ASTContext &Context = Function.getASTContext();
  for (const DeclContext *Scope = Method->getParent()->getParent(); Scope;
       Scope = Scope->getParent())
    for (const Decl *D : Scope->decls())
      if (const auto *Twin = dyn_cast<CXXMethodDecl>(D);
          Twin && Twin->getParent() == Method->getParent() &&
          Twin->getDeclName() == Method->getDeclName() &&
          Twin->doesThisDeclarationHaveABody() &&
          Context.hasSameType(Twin->getType(), Method->getType()))
        return Twin;
  return nullptr;
}

} // namespace

const FunctionInfo &FunctionIndex::operator[](const FunctionDecl &Function) {
  const auto [It, New] = Infos.try_emplace(&Function);
  FunctionInfo &Info = It->second;
  if (!New)
    return Info;
  Info.Meaning = classifyBuiltin(Function);
  Info.InSystemHeader =
      Function.getASTContext().getSourceManager().isInSystemHeader(
          Function.getLocation());

  const FunctionDecl *Definition = nullptr;
  const bool Defined = Function.getBody(Definition);
  if (!Defined)
    Definition = Log.Errors.empty() ? nullptr : findTwinDefinition(Function);

  if (Defined ? Definition->isInvalidDecl() : Function.isInvalidDecl()) {
    const ParseError *Error = Log.errorIn(Defined ? *Definition : Function);
    Info.Problem = Error ? Error->Message : "its declaration does not compile";
  } else if (!Definition || !Definition->getBody()) {
    if (const ParseError *Error = Log.errorIn(Function))
      Info.Problem = Error->Message;
  } else if (const ParseError *Error = Log.lostStatementIn(*Definition)) {
    Info.Problem = Error->Message;
  } else if (!JumpScanner(Info).scan(Definition->getBody())) {
    Info.Problem = "it jumps into the middle of a nested statement";
  } else {
    Info.Definition = Definition;
    if (isLambdaCallOperator(Definition))
      cast<CXXMethodDecl>(Definition)
          ->getParent()
          ->getCaptureFields(Info.Captures, Info.CapturedThis);
  }
  return Info;
}

const PtxSummary &FunctionIndex::ptxOf(const GCCAsmStmt &Asm) {
  const auto [It, New] = Assembly.try_emplace(Asm.getAsmString());
  if (New)
    It->second = summarizePtx(It->first());
  return It->second;
}

} // namespace warplint
