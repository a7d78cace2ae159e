#include "checks/wrong-stream/PassStream.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

/// Whether the name of \p Holder surely means it at \p Work.
static bool isInScope(const ValueDecl &Holder, const StreamWork &Work,
                      const FunctionDecl &Function, WrittenCode &Code) {
  bool Hidden = false;
  forEachNode(*Function.getBody(), [&](const Stmt &S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
      Hidden |= llvm::any_of(Declarations->decls(), [&](const Decl *D) {
        return isa<NamedDecl>(D) &&
               cast<NamedDecl>(D)->getDeclName() == Holder.getDeclName();
      });
  });
  const ParentMap &Parents = Code.parents(Function);
  for (const Stmt *S = Work.Call; S; S = Parents.getParent(S))
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      Hidden |= Lambda->getCaptureDefault() == LCD_None;
  return !Hidden;
}

/// A parameter, or a member of `this`.
static const ValueDecl *streamHolder(const StrayWork &Found) {
  if (!Found.Used)
    return Found.Parameter;
  const auto *Member = dyn_cast<MemberExpr>(Found.Used->IgnoreParenImpCasts());
  return Member && Member->isImplicitAccess() ? Member->getMemberDecl()
                                              : nullptr;
}

SharedRepair passStream(const StrayWork &Found, const FunctionDecl &Function,
                        WrittenCode &Code) {
  Editor Edits(Code);
  const ValueDecl *Holder = streamHolder(Found);
  const std::string Stream =
      Holder ? Holder->getNameAsString() : "c10::cuda::getCurrentCUDAStream()";
  if (Found.Used)
    Edits.Holds.require(Holder, Found.Used->getBeginLoc(),
                        "this stream may not be at hand there");
  if (Found.Follower)
    Edits.Holds.require(false, Found.Follower->getBeginLoc(),
                        "this would stay behind on the default stream");
  Edits.Holds.require(!Code.hasDirective(*Function.getBody()),
                      Function.getLocation(),
                      "other macros may leave work on the default stream");
  for (const StreamWork &Work : Found.Work) {
    Edits.Holds.require(!Holder || isInScope(*Holder, Work, Function, Code),
                        Work.Call->getBeginLoc(),
                        "'" + Stream + "' may not be at hand here");
    if (Work.stream()) {
      Edits.replace(Work.stream()->getSourceRange(), Stream);
      continue;
    }
    // Before the `>>>` or `)`, as the last argument may be a macro.
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Work.Call);
    const CallExpr &Taker = Launch ? *Launch->getConfig() : *Work.Call;
    Edits.allowInArgument(*Work.Call);
    Edits.insertBefore(Taker.getRParenLoc(),
                       (Work.Arguments.size() < Work.Place ? ", 0, " : ", ") +
                           Stream);
    if (!Launch && Work.Call->getNumArgs() == Work.Place)
      Edits.replace(Work.Call->getCallee()->getSourceRange(),
                    "cudaMemsetAsync");
  }
  if (!Holder)
    Edits.include("c10/cuda/CUDAStream.h", Function.getLocation());
  Edits.Holds.assume("no other work on the default stream must follow this");
  return Edits.finish("pass the stream");
}

} // namespace warplint
