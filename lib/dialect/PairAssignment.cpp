#include "dialect/PairAssignment.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Parse/Parser.h"

using namespace clang;

namespace warplint {
namespace {

class TieBreaker : public PPCallbacks {
public:
  explicit TieBreaker(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind, FileID Left) override {
    const OptionalFileEntryRef File =
        Reason == ExitFile ? PP.getSourceManager().getFileEntryRefForID(Left)
                           : std::nullopt;
    auto *Reading = static_cast<Parser *>(PP.getCodeCompletionHandler());
    if (!File || !Reading)
      return;
    if (File->getName().ends_with("/cuda_fp16.hpp"))
      prefer("__half2", Reading->getActions().getASTContext());
    else if (File->getName().ends_with("/cuda_bf16.hpp"))
      prefer("__nv_bfloat162", Reading->getActions().getASTContext());
  }

private:
  // Of two overloads that are otherwise alike, one with enable_if wins.
  static void prefer(StringRef Name, ASTContext &Context) {
    const auto *Pair = Context.getTranslationUnitDecl()
                           ->lookup(&Context.Idents.get(Name))
                           .find_first<CXXRecordDecl>();
    if (!Pair || !Pair->hasDefinition())
      return;
    Expr *Always =
        CXXBoolLiteralExpr::Create(Context, true, Context.BoolTy, {});
    for (CXXMethodDecl *Method : Pair->getDefinition()->methods())
      if (Method->isMoveAssignmentOperator())
        for (FunctionDecl *Each : Method->redecls())
          Each->addAttr(EnableIfAttr::CreateImplicit(Context, Always, ""));
  }

  Preprocessor &PP;
};

} // namespace

void preferPairAssignment(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<TieBreaker>(PP));
}

} // namespace warplint
