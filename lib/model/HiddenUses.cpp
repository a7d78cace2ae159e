#include "model/HiddenUses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warplint {

HiddenUses::HiddenUses(const KernelModel &Model) {
  // A lambda's text is a part of its function's.
  for (const Point &P : Model.Skipped)
    for (const InlinedCall *F = P.In; F; F = F->Caller) {
      Skipped[F].push_back(P.Node);
      const auto *Method = dyn_cast<CXXMethodDecl>(F->Function);
      if (!Method || !Method->getParent()->isLambda())
        break;
    }
}

const HiddenUses::Mentions &HiddenUses::mentionsIn(const InlinedCall &F) {
  const auto [It, New] = Found.try_emplace({F.Function, Skipped.lookup(&F)});
  Mentions &Result = It->second;
  if (!New)
    return Result;

  const ASTContext &Context = F.Function->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const Stmt *Body = F.Function->getBody();
  const llvm::DenseSet<const Stmt *> Off(llvm::from_range, It->first.second);
  llvm::DenseSet<SourceLocation> Executed;
  SmallVector<std::pair<const Stmt *, bool>> Stack{{Body, false}};
  while (!Stack.empty()) {
    auto [S, Hidden] = Stack.pop_back_val();
    Hidden |= Off.contains(S);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S)) {
      const SourceLocation At = Reference->getLocation();
      if (!Hidden)
        Executed.insert(Sources.getSpellingLoc(At));
      else if (Reference->getDecl()->getIdentifier())
        Result[Reference->getDecl()->getName()].push_back(
            Sources.getFileLoc(At));
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        Executed.insert(Sources.getSpellingLoc(D->getLocation()));
    }
    for (const Stmt *Child : S->children())
      if (Child)
        Stack.emplace_back(Child, Hidden);
  }

  const auto [File, Begin] =
      Sources.getDecomposedLoc(Sources.getSpellingLoc(Body->getBeginLoc()));
  const auto [LastFile, End] =
      Sources.getDecomposedLoc(Sources.getSpellingLoc(Body->getEndLoc()));
  if (File.isInvalid() || File != LastFile)
    return Result;
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
            Text.begin(), Text.begin() + Begin, Text.end());
  Token Current;
  // What `decltype` names leaves no trace either, and is no use.
  bool IsMember = false;
  for (unsigned SinceDecltype = 2;
       !Raw.LexFromRawLexer(Current) && Raw.getCurrentBufferOffset() <= End;
       ++SinceDecltype) {
    const StringRef Word =
        Current.is(tok::raw_identifier) ? Current.getRawIdentifier() : "";
    if (!Word.empty() && !IsMember && SinceDecltype != 2 &&
        !Executed.contains(Current.getLocation()))
      Result[Word].push_back(Current.getLocation());
    if (Word == "decltype")
      SinceDecltype = 0;
    IsMember = Current.isOneOf(tok::period, tok::arrow, tok::coloncolon);
  }
  return Result;
}

SourceLocation HiddenUses::find(const Object &O) {
  if (!O.Variable || !O.Scope || !O.Variable->getIdentifier())
    return {};
  const Mentions &All = mentionsIn(*O.Scope);
  const auto It = All.find(O.Variable->getName());
  return It == All.end() ? SourceLocation() : It->second.front();
}

static HiddenUses makeHiddenUses(const KernelModel &Model) {
  return HiddenUses(Model);
}

HiddenUses &hiddenUsesOf(const KernelModel &Model) {
  return Model.analysis<makeHiddenUses>();
}

} // namespace warplint
