// Statements other than loops.

#include "ast/SourceQueries.h"
#include "interpret/Interpreter.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

static std::optional<int64_t> unrollPragma(const AttributedStmt &S,
                                           const ASTContext &Context) {
  for (const Attr *A : S.getAttrs()) {
    const auto *Hint = dyn_cast<LoopHintAttr>(A);
    if (!Hint)
      continue;
    if (Hint->getOption() == LoopHintAttr::Unroll)
      return Hint->getState() == LoopHintAttr::Disable ? 1 : 0;
    if (Hint->getOption() == LoopHintAttr::UnrollCount)
      return integerConstant(*Hint->getValue(), Context).value_or(0);
  }
  return std::nullopt;
}

void Interpreter::execute(const Stmt *S) {
  const Step Counted(*this);
  if (!S || !Counted)
    return;
  if (!Now.Reachable) {
    skip(S);
  } else if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    const size_t Depth = Scope.size();
    executeBlock({Block->body_begin(), Block->body_end()}, Jumps.size());
    leaveScope(Depth, S);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        executeDeclaration(*Variable, S);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    executeIf(*If);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    executeReturn(*Return);
  } else if (isLoop(*S)) {
    executeLoopStmt(*S, std::nullopt);
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    if (isLoop(*Attributed->getSubStmt()))
      executeLoopStmt(*Attributed->getSubStmt(),
                      unrollPragma(*Attributed, Context));
    else
      execute(Attributed->getSubStmt());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    executeSwitch(*Switch);
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    jump(isa<BreakStmt>(S) ? Active.Break : Active.Continue, S);
  } else if (const auto *Goto = dyn_cast<GotoStmt>(S)) {
    jump({Goto->getLabel(),
          LabelScopes.lookup_or({Active.In, Goto->getLabel()}, Scope.size())},
         S);
  } else if (const auto *Label = dyn_cast<LabelStmt>(S)) {
    execute(Label->getSubStmt());
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
    executeAsm(*Asm);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    execute(Try->getTryBlock());
  } else if (!isa<NullStmt>(S)) {
    fail(Twine("it has a ") + S->getStmtClassName());
  }
}

void Interpreter::executeScoped(const Stmt *S) {
  const size_t Depth = Scope.size();
  execute(S);
  leaveScope(Depth, S);
}

// A label that is jumped back to starts a loop over the rest of its block.
void Interpreter::executeBlock(ArrayRef<const Stmt *> Body, size_t FirstJump,
                               const LabelDecl *Entered) {
  for (size_t I = 0; I < Body.size(); ++I) {
    const Stmt *S = Body[I];
    while (const auto *Label = dyn_cast<LabelStmt>(S)) {
      const LabelDecl *Name = Label->getDecl();
      S = Label->getSubStmt();
      if (I == 0 && Entered) {
        Entered = Name == Entered ? nullptr : Entered;
        continue;
      }
      land(Name, FirstJump);
      if (!Active.Info->LoopLabels.contains(Name) || !Now.Reachable)
        continue;
      auto Rest = [&] { executeBlock(Body.drop_front(I), Jumps.size(), Name); };
      LabelScopes[{Active.In, Name}] = Scope.size();
      executeLoop({Label, nullptr, nullptr, nullptr, Rest, Name}, std::nullopt);
      if (llvm::any_of(ArrayRef(Jumps).drop_front(FirstJump),
                       [&](const Jump &J) {
                         return llvm::any_of(Body, [&](const Stmt *Other) {
                           const auto *L = dyn_cast<LabelStmt>(Other);
                           return L && L->getDecl() == J.Key;
                         });
                       }))
        fail("it jumps into the middle of a loop");
      return;
    }
    if (Model.IsExact && !Active.In->Caller && Now.Reachable)
      Model.Statements.push_back(here(S));
    execute(S);
  }
}

/// The largest constexpr variable whose elements are followed one by one.
constexpr int64_t MaxConstantBytes = 256;

void Interpreter::executeDeclaration(const VarDecl &Variable,
                                     const Stmt *Node) {
  if (!Variable.hasLocalStorage() || isSharedVariable(Variable))
    return;
  const Object &Storage = declareVariable(Variable, Active.In);
  const QualType T = Variable.getType();
  const Expr *Init = Variable.getInit();
  if (const std::optional<int64_t> N = constantValue(Variable))
    store(Storage.Address, T, Graph.constant(*N), Init);
  else if (Init)
    initialize(Storage.Address, T, Init);
  // A table that a constexpr loop fills is known, though no loop is followed.
  if (Init && isAggregate(T) && Variable.isConstexpr() &&
      !Variable.isInvalidDecl() && !Init->isValueDependent() &&
      Layout.sizeOf(T) <= MaxConstantBytes)
    if (const APValue *Known = Variable.evaluateValue())
      storeIntegers(Storage.Address, T, *Known, Init);

  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Binding : Decomposition->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        executeDeclaration(*Holder, Node);
}

void Interpreter::executeIf(const IfStmt &If) {
  if (If.isConsteval()) {
    executeScoped(If.isNegatedConsteval() ? If.getThen() : If.getElse());
    return;
  }
  const size_t Depth = Scope.size();
  execute(If.getInit());
  execute(If.getConditionVariableDeclStmt());
  const Value *Condition = condition(If.getCond());
  const LocalMemory::State Before = Now.Memory;
  branch(
      Condition, [&] { executeScoped(If.getThen()); },
      [&] { executeScoped(If.getElse()); });
  leaveScope(Depth, &If);
  if (!Condition->is(Op::Constant))
    return;
  skip(If.getCond());
  for (const LocalMemory::Cell C : Memory.changes(Before, Now.Memory))
    Model.Overridden.push_back(Memory.get(Before, C));
}

void Interpreter::executeSwitch(const SwitchStmt &Switch) {
  const size_t Depth = Scope.size(), FirstJump = Jumps.size();
  execute(Switch.getInit());
  execute(Switch.getConditionVariableDeclStmt());
  const Value *Selector = evaluate(Switch.getCond());
  auto Matches = [&](const CaseStmt &Case) {
    const Value *Low = evaluate(Case.getLHS());
    if (!Case.getRHS())
      return Graph.binary(Op::Equal, Selector, Low);
    return Graph.negate(Graph.binary(
        Op::LogicalOr, Graph.binary(Op::Less, Selector, Low),
        Graph.binary(Op::Less, evaluate(Case.getRHS()), Selector)));
  };

  const Value *Any = Graph.constant(0);
  bool HasDefault = false;
  // Nothing is evaluated after a `break`, where the next label stands.
  llvm::SmallDenseMap<const SwitchCase *, const Value *> Tests;
  for (const SwitchCase *Case = Switch.getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase()) {
    if (isa<DefaultStmt>(Case))
      HasDefault = true;
    else
      Any = Graph.binary(Op::LogicalOr, Any,
                         Tests[Case] = Matches(*cast<CaseStmt>(Case)));
  }

  const Flow Entry = Now;
  const Flow Unmatched = assuming(Entry, Graph.negate(Any));
  const llvm::SaveAndRestore Break(Active.Break, Target{&Switch, Scope.size()});
  const Stmt *Body = Switch.getBody();
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  Now.Reachable = false;
  for (const Stmt *S :
       Block ? ArrayRef<const Stmt *>(Block->body_begin(), Block->body_end())
             : ArrayRef(Body)) {
    while (isa<SwitchCase, LabelStmt>(S)) {
      if (const auto *Label = dyn_cast<LabelStmt>(S)) {
        if (Active.Info->LoopLabels.contains(Label->getDecl()))
          fail("it jumps back to a label in a switch");
        land(Label->getDecl(), FirstJump);
        S = Label->getSubStmt();
        continue;
      }
      const auto *Case = dyn_cast<CaseStmt>(S);
      Now = join(Case ? assuming(Entry, Tests.lookup(Case)) : Unmatched, Now);
      S = cast<SwitchCase>(S)->getSubStmt();
    }
    execute(S);
  }
  leaveScope(Active.Break.Scope, &Switch);
  land(&Switch, FirstJump);
  if (!HasDefault)
    Now = join(Now, Unmatched);
  if (Jumps.size() == FirstJump)
    Now.Guard = Entry.Guard;
  leaveScope(Depth, &Switch);
}

void Interpreter::executeReturn(const ReturnStmt &Return) {
  if (const Expr *Result = Return.getRetValue()) {
    if (Active.Result)
      initialize(Active.Result, Active.In->Function->getReturnType(), Result);
    else
      evaluate(Result);
  }
  jump(Active.Return, &Return);
}

} // namespace warplint
