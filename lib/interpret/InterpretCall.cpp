// Calls: inlined where there is a body, and otherwise assumed to do anything.

#include "interpret/Interpreter.h"
#include "model/Limits.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

static bool isTrivialAssignment(const CXXMethodDecl &Method) {
  return (Method.isCopyAssignmentOperator() ||
          Method.isMoveAssignmentOperator()) &&
         (Method.isTrivial() ||
          (Method.isDefaulted() && Method.getParent()->isUnion()));
}

const Value *Interpreter::evaluateCall(const CallExpr &E, const Value *Into) {
  Call C{E.getDirectCallee(), &E, nullptr, {E.getArgs(), E.getNumArgs()}, Into};
  if (isa<CXXPseudoDestructorExpr>(E.getCallee()->IgnoreParens()))
    return Graph.undefined();
  if (isa<CUDAKernelCallExpr>(E))
    return callUnknown(C, "a launch from the device");
  if (!C.Callee) {
    const Value *Pointer = evaluate(E.getCallee());
    C.Callee = FunctionValues.lookup(Pointer);
    if (!C.Callee || isa<CXXMethodDecl>(C.Callee)) {
      effect(EffectKind::Other, &E, Pointer);
      C.Callee = nullptr;
      Model.ExternalCalls.push_back({here(&E), nullptr, {}});
      return callUnknown(C, "from a call through a pointer");
    }
  }

  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  const Expr *Receiver = nullptr;
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(&E))
    Receiver = MemberCall->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E) &&
           !Method->isExplicitObjectMemberFunction())
    Receiver = C.Arguments.consume_front();
  if (!Receiver)
    return invoke(C);

  if (isTrivialAssignment(*Method)) {
    const Expr *Source = C.Arguments.front();
    const Value *From = evaluate(Source), *To = evaluate(Receiver);
    const bool ToLocal = To->Base && To->Base->Owner->In == Space::Local;
    copy(To, From, Method->getFunctionObjectParameterType(),
         ToLocal ? Source : Receiver);
    return To;
  }
  C.This = evaluate(Receiver);
  if (Method->isVirtual()) {
    C.Callee = Method->getDevirtualizedMethod(Receiver, false);
    if (C.Callee != Method) {
      Model.ExternalCalls.push_back({here(&E), nullptr, {}});
      return callUnknown(C, "from a virtual call");
    }
  }
  return invoke(C);
}

/// Whether \p Callee computes a type from types, as layout algebra does all
/// day.
static bool carriesNoData(const FunctionDecl &Callee, TypeLayout &Layout) {
  auto IsEmpty = [&](QualType T) {
    return T->isRecordType() && Layout.sizeOf(T) && Layout.leaves(T).empty();
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  return Callee.isConstexpr() &&
         (isa<CXXConstructorDecl>(Callee) || IsEmpty(Callee.getReturnType())) &&
         (!Method || Method->isStatic() ||
          IsEmpty(Method->getFunctionObjectParameterType())) &&
         llvm::all_of(Callee.parameters(), [&](const ParmVarDecl *Parameter) {
           return IsEmpty(Parameter->getType().getNonReferenceType());
         });
}

const Value *Interpreter::invoke(const Call &C) {
  const FunctionInfo &Info = Functions[*C.Callee];
  if (Info.Meaning.Is != Builtin::Kind::None)
    return callBuiltin(C, Info.Meaning);
  if (isa<CXXDestructorDecl>(C.Callee) && C.Callee->isTrivial())
    return Graph.undefined();
  if (Info.Definition && carriesNoData(*C.Callee, Layout)) {
    for (const Expr *Argument : C.Arguments)
      evaluate(Argument);
    return Graph.undefined();
  }

  if (!Info.Definition) {
    Model.HasBrokenCode |= !Info.Problem.empty();
    if (Info.Problem.empty() && !Info.InSystemHeader &&
        !C.Callee->getBuiltinID())
      return callExternal(C);
    return callUnknown(C, Info.Problem.empty()
                              ? "from a function with no body in this unit"
                              : "from a function that could not be analysed");
  }

  // Recursion is followed for a while: constant arguments often end it.
  constexpr unsigned MaxRecursion = 2;
  unsigned Recursion = 0;
  for (const InlinedCall *F = Active.In; F; F = F->Caller)
    Recursion += F->Function == Info.Definition;
  if (Recursion >= MaxRecursion || C.Callee->isVariadic() ||
      C.Arguments.size() != Info.Definition->getNumParams())
    return callUnknown(C, "from a recursive or variadic call");
  if (Active.In->Depth >= limits::CallDepth) {
    fail("its calls nest more than " + Twine(limits::CallDepth) + " deep");
    return Graph.undefined();
  }
  return inlineCall(C, Info);
}

const Value *Interpreter::inlineCall(const Call &C, const FunctionInfo &Info) {
  const FunctionDecl &Function = *Info.Definition;
  // One statement can end the lives of several objects.
  const void *Site = isa<CXXDestructorDecl>(Function)
                         ? static_cast<const void *>(C.This)
                         : C.Node;
  InlinedCall *&Slot = Inlined[{Active.In, Site}];
  if (!Slot || Slot->Function != &Function) {
    Slot = &Model.Calls.emplace_back(InlinedCall{
        Active.In, &Function, C.Node, nullptr, Active.In->Depth + 1});
    Slot->Id = Model.Calls.size() - 1;
  }
  InlinedCall &Callee = *Slot;
  Callee.InLibrary = Info.InSystemHeader;
  Callee.Body = Bodies.isBody(Function) ? &Callee : Active.In->Body;

  const QualType Returns = Function.getReturnType();
  const bool Scalar = !Returns->isVoidType() && !isAggregate(Returns);
  Object *Result = Scalar ? &declare(&Callee, Returns, Active.In) : nullptr;

  const bool Opaque = Function.hasAttr<NoInlineAttr>();
  SmallVector<Scoped> Parameters;
  for (const auto &[Parameter, Argument] :
       llvm::zip(Function.parameters(), C.Arguments)) {
    // Temporaries in the arguments outlive the call; parameters do not.
    const Object &Storage = declareVariable(*Parameter, &Callee);
    Parameters.push_back(Scope.back());
    Scope.pop_back();
    initialize(Storage.Address, Parameter->getType(), Argument);
    if (Opaque && !isAggregate(Parameter->getType()))
      escape(load(Storage.Address, Parameter->getType(), Argument), &Function,
             Argument);
  }
  if (Opaque && C.This)
    escape(C.This, &Function, C.Node);

  const size_t Depth = Scope.size(), FirstJump = Jumps.size();
  llvm::append_range(Scope, Parameters);
  const Value *Guard = Now.Guard;
  Callee.This = C.This;
  {
    const llvm::SaveAndRestore<const Value *> This(Initializing, nullptr);
    const llvm::SaveAndRestore Inside(
        Active, Activation{&Callee,
                           &Info,
                           Result ? Result->Address : C.Into,
                           {&Callee, Depth},
                           {},
                           {}});
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      initializeMembers(*Constructor);
    execute(Function.getBody());
    leaveScope(Depth, Function.getBody());
    land(&Callee, FirstJump);
  }
  Now.Guard = Guard;

  // The destructors of members and bases are not in any body.
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function)) {
    const CXXRecordDecl &Record = *Destructor->getParent();
    auto Destroyed = [](const auto &Part) {
      return Part.getType().isDestructedType() != QualType::DK_none;
    };
    if (llvm::any_of(Record.bases(), Destroyed) ||
        llvm::any_of(llvm::make_pointee_range(Record.fields()), Destroyed))
      effect(EffectKind::Other, C.Node, C.This);
  }

  if (!Result)
    return Graph.undefined();
  const Value *V = load(Result->Address, Returns, C.Node);
  Result->Alive = false;
  return V;
}

const Value *Interpreter::callUnknown(const Call &C, StringRef Reason) {
  Values Inputs = argumentValues(C);
  if (C.This)
    Inputs.push_back(C.This);
  effect(EffectKind::Other, C.Node, Inputs);
  syncAtUnseenCall(C);
  const Value *Result =
      unknown(Graph.opaque(Variation::Unknown), C.Node, Reason, C.Callee);
  if (C.Callee && C.Callee->isNoReturn())
    Now.Reachable = false;
  return returnFrom(C, Result);
}

const Value *Interpreter::returnFrom(const Call &C, const Value *Result) {
  if (C.Into)
    fill(C.Into, cast<Expr>(C.Node)->getType(), Result, C.Node);
  return Result;
}

} // namespace warplint
