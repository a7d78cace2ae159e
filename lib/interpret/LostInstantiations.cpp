#include "interpret/LostInstantiations.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {
namespace {

DeclarationNameInfo nameIn(const Stmt &S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return Name->getNameInfo();
  if (const auto *Member = dyn_cast<MemberExpr>(&S))
    return Member->getMemberNameInfo();
  if (const auto *Overloads = dyn_cast<OverloadExpr>(&S))
    return Overloads->getNameInfo();
  if (const auto *Name = dyn_cast<DependentScopeDeclRefExpr>(&S))
    return Name->getNameInfo();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(&S))
    return Member->getMemberNameInfo();
  return {};
}

bool isDeviceOnly(const FunctionDecl &Function) {
  return !isCompiledForHost(Function);
}

class LossFinder {
public:
  LossFinder(ArrayRef<const FunctionDecl *> Functions, const ParseLog &Log)
      : Functions(Functions), Log(Log),
        Sources(Functions.front()->getASTContext().getSourceManager()) {}

  std::vector<LostInstantiation> run() {
    findLeading();
    std::vector<LostInstantiation> Lost;
    if (Leading.empty())
      return Lost;
    for (const FunctionDecl *Function : Functions) {
      Kept.insert(Function->getLocation());
      if (!Function->isTemplateInstantiation()) {
        if (Function->doesThisDeclarationHaveABody() && Function->getBody())
          keepNames(*Function->getBody());
      } else if (Function->isInvalidDecl() && !isDeviceOnly(*Function) &&
                 Launchers.contains(&writtenForm(*Function))) {
        const ParseError *Cause = Log.errorIn(*Function);
        Lost.push_back({Function->getLocation(), Function->getNameAsString(),
                        Cause ? Cause : &Log.Errors.front()});
      }
    }
    for (const ParseLog::Word &W : Log.Words)
      if (Leading.contains(W.Name) && !Kept.contains(W.Location))
        if (const ParseError *Cause = causeOf(W))
          Lost.push_back({W.Location, W.Name->getName().str(), Cause});
    return Lost;
  }

private:
  /// Kernel templates, and the host templates that name one of these or have a
  /// lambda for the device.
  void findLeading() {
    for (size_t Before = SIZE_MAX;
         std::exchange(Before, Launchers.size()) != Launchers.size();)
      for (const FunctionDecl *F : Functions)
        if (F->isDependentContext() && !Launchers.contains(F) &&
            leadsToKernel(*F)) {
          Launchers.insert(F);
          // A functor or a constructor is named by its class.
          const NamedDecl *Named = F;
          if (!F->getIdentifier() && isa<CXXMethodDecl>(F))
            Classes.insert(
                (Named = cast<CXXMethodDecl>(F)->getParent())->getIdentifier());
          if (Named->getIdentifier())
            Leading.insert(Named->getIdentifier());
        }
  }

  bool leadsToKernel(const FunctionDecl &Template) const {
    if (!Template.doesThisDeclarationHaveABody() || !Template.getBody())
      return false;
    bool Leads = Template.hasAttr<CUDAGlobalAttr>();
    if (!isDeviceOnly(Template))
      forEachNode(*Template.getBody(), [&](const Stmt &S) {
        const auto *Lambda = dyn_cast<LambdaExpr>(&S);
        const auto *Device =
            Lambda ? Lambda->getCallOperator()->getAttr<CUDADeviceAttr>()
                   : nullptr;
        Leads |= (Device && !Device->isImplicit()) ||
                 Leading.contains(nameIn(S).getName().getAsIdentifierInfo());
      });
    return Leads;
  }

  /// Those that are instantiated, or will be with their template.
  void keepNames(const Stmt &Body) {
    llvm::DenseSet<const Stmt *> Broken;
    forEachNode(Body, [&](const Stmt &S) {
      if (const auto *E = dyn_cast<Expr>(&S); E && E->containsErrors() &&
                                              isa<RecoveryExpr, CallExpr>(E) &&
                                              !E->children().empty())
        Broken.insert(cast<Expr>(*E->child_begin())->IgnoreParenImpCasts());
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      const auto *Named =
          Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
      if (!Broken.contains(&S) ||
          (Named && (Named->hasBody() || !Named->isImplicitlyInstantiable())))
        Kept.insert(nameIn(S).getLoc());
    });
  }

  bool holds(SourceRange Range, SourceLocation At) const {
    const CharSourceRange Text = Sources.getExpansionRange(Range);
    return At.isValid() && Range.isValid() &&
           Sources.isPointWithin(Sources.getExpansionLoc(At), Text.getBegin(),
                                 Text.getEnd());
  }

  /// Null if \p W may just be where no tree is kept, as in a `using`.
  const ParseError *causeOf(const ParseLog::Word &W) const {
    const auto Own = llvm::find_if(Log.Errors, [&](const ParseError &E) {
      return holds(Log.Statements[W.Statement].Tokens, E.Location);
    });
    const auto *Around = llvm::find_if(Functions, [&](const FunctionDecl *F) {
      return !F->isTemplateInstantiation() &&
             holds(F->getSourceRange(), W.Location);
    });
    if (Around != Functions.end() && isDeviceOnly(**Around))
      return nullptr;
    if (Own == Log.Errors.end() && Classes.contains(W.Name))
      return nullptr;
    // A later error in a function often follows from its first.
    if (const ParseError *First =
            Around == Functions.end() ? nullptr : Log.errorIn(**Around))
      return First;
    if (Own != Log.Errors.end())
      return &*Own;
    return Log.Statements[W.Statement].Launches ? &Log.Errors.front() : nullptr;
  }

  const ArrayRef<const FunctionDecl *> Functions;
  const ParseLog &Log;
  const SourceManager &Sources;
  llvm::DenseSet<const FunctionDecl *> Launchers;
  llvm::DenseSet<const IdentifierInfo *> Leading, Classes;
  llvm::DenseSet<SourceLocation> Kept;
};

} // namespace

std::vector<LostInstantiation>
findLostInstantiations(ArrayRef<const FunctionDecl *> Functions,
                       const ParseLog &Log) {
  return Functions.empty() || Log.Errors.empty()
             ? std::vector<LostInstantiation>()
             : LossFinder(Functions, Log).run();
}

} // namespace warplint
