// Initialisation: building aggregates in place.

#include "ast/SourceQueries.h"
#include "interpret/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

/// Longer arrays are constructed as one element at an unspecified place.
constexpr uint64_t MaxConstructedElements = 16;

void Interpreter::initialize(const Value *Address, QualType T,
                             const Expr *Init) {
  if (isAggregate(T))
    build(Address, Init);
  else
    store(Address, T, evaluate(Init), Init);
}

void Interpreter::fill(const Value *Address, QualType T, const Value *Data,
                       const Stmt *Node) {
  for (const Leaf &L : Layout.leaves(T))
    storeBytes(Graph.offset(Address, L.Offset), L.Bytes, L.Type, Data, Node);
}

void Interpreter::storeIntegers(const Value *Address, QualType T,
                                const APValue &Known, const Expr *Node) {
  if (Known.isInt() && Known.getInt().getBitWidth() <= 64) {
    store(Address, T,
          Graph.constant(Known.getInt().extOrTrunc(64).getZExtValue()), Node);
  } else if (Known.isArray()) {
    const QualType Element = Context.getAsArrayType(T)->getElementType();
    for (unsigned I = 0; I < Known.getArraySize(); ++I)
      storeIntegers(
          Graph.offset(decay(Address, T), I * Layout.sizeOf(Element)), Element,
          I < Known.getArrayInitializedElts() ? Known.getArrayInitializedElt(I)
                                              : Known.getArrayFiller(),
          Node);
  } else if (Known.isStruct()) {
    for (const FieldDecl *Field : T->getAsRecordDecl()->fields())
      if (!Field->isBitField())
        storeIntegers(Graph.offset(Address, Layout.offsetOf(*Field)),
                      Field->getType(),
                      Known.getStructField(Field->getFieldIndex()), Node);
  }
}

void Interpreter::build(const Value *Address, const Expr *E) {
  const Step Counted(*this);
  if (!Counted)
    return;
  if (!Now.Reachable) {
    skip(E);
    return;
  }
  const QualType T = E->getType();
  const auto *Cast = dyn_cast<CastExpr>(E);
  if (E->containsErrors()) {
    Graph.lose(Address);
    evaluateUnknown(E);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    construct(Address, *Construct);
  } else if (const auto *Call = dyn_cast<CallExpr>(E); Call && E->isPRValue()) {
    evaluateCall(*Call, Address);
  } else if (isa<StringLiteral>(E)) {
    fill(Address, T, Graph.leaf(Op::Literal, tagOf(E)), E);
  } else if (E->isGLValue()) {
    copy(Address, evaluate(E), T, E);
  } else if (const Expr *Inner = transparentOperand(*E)) {
    build(Address, Inner);
  } else if (Cast && Cast->getSubExpr()->isGLValue()) {
    copy(Address, evaluate(Cast->getSubExpr()), T, Cast->getSubExpr());
  } else if (Cast && isAggregate(Cast->getSubExpr()->getType())) {
    build(Address, Cast->getSubExpr());
  } else if (const auto *Constant = dyn_cast<ConstantExpr>(E)) {
    build(Address, Constant->getSubExpr());
  } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
    if (List->isTransparent() || List->isStringLiteralInit())
      build(Address, List->getInit(0));
    else
      buildFromList(Address, T, List->inits(), E);
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(E)) {
    buildFromList(Address, T, Parens->getInitExprs(), E);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    buildFromList(Address, T,
                  {Lambda->capture_init_begin(), Lambda->capture_init_end()},
                  E);
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E)) {
    fill(Address, T, Graph.constant(0), E);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    evaluateChoice(*Choice, Address);
  } else if (const auto *Array = dyn_cast<ArrayInitLoopExpr>(E)) {
    copy(Address, evaluate(Array->getCommonExpr()), T, E);
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(E);
             Comma && Comma->isCommaOp()) {
    evaluate(Comma->getLHS());
    build(Address, Comma->getRHS());
  } else {
    fill(Address, T, evaluateUnknown(E), E);
  }
}

void Interpreter::buildField(const Value *Record, const FieldDecl &Field,
                             const Expr *Init) {
  const Value *Address = Graph.offset(Record, Layout.offsetOf(Field));
  const llvm::SaveAndRestore This(
      Initializing, isa<CXXDefaultInitExpr>(Init) ? Record : Initializing);
  if (!Field.isBitField()) {
    initialize(Address, Field.getType(), Init);
    return;
  }
  const Value *Old = load(Address, Context.CharTy, Init);
  store(Address, Context.CharTy, Graph.pure(0, {Old, evaluate(Init)}), Init);
}

void Interpreter::buildFromList(const Value *Address, QualType T,
                                ArrayRef<const Expr *> Inits,
                                const Expr *Node) {
  const auto *List = dyn_cast<InitListExpr>(Node);
  if (const ArrayType *Array = Context.getAsArrayType(T)) {
    const QualType Element = Array->getElementType();
    const int64_t Bytes = Layout.sizeOf(Element);
    if (static_cast<int64_t>(Inits.size()) * Bytes < Layout.sizeOf(T))
      fill(Address, T,
           Element->getBaseElementTypeUnsafe()->isScalarType() ||
                   Element.isTrivialType(Context)
               ? Graph.constant(0)
               : lost(Node, "an element that its constructor fills"),
           Node);
    Address = decay(Address, T);
    for (const auto &[I, Init] : llvm::enumerate(Inits))
      initialize(Graph.offset(Address, I * Bytes), Element, Init);
    return;
  }

  const CXXRecordDecl &Record = *T->getAsCXXRecordDecl();
  if (Record.isUnion()) {
    const FieldDecl *Field =
        List ? List->getInitializedFieldInUnion() : nullptr;
    if (Field && !Inits.empty())
      buildField(Address, *Field, Inits.front());
    else
      fill(Address, T,
           Inits.empty() ? Graph.constant(0)
                         : lost(Node, "a union whose member is not named"),
           Node);
    return;
  }
  for (const CXXBaseSpecifier &Base : Record.bases())
    if (!Inits.empty())
      build(Graph.offset(Address,
                         Layout.offsetOfBase(
                             Record, *Base.getType()->getAsCXXRecordDecl())),
            Inits.consume_front());
  for (const FieldDecl *Field : Record.fields())
    if (!Inits.empty() && !Field->isUnnamedBitField())
      if (const Expr *Init = Inits.consume_front())
        buildField(Address, *Field, Init);
}

void Interpreter::construct(const Value *Address, const CXXConstructExpr &E) {
  const CXXConstructorDecl *Constructor = E.getConstructor();
  const QualType T = E.getType();
  if (E.requiresZeroInitialization())
    fill(Address, T, Graph.constant(0), &E);
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() ||
       (Constructor->isDefaulted() && Constructor->getParent()->isUnion()))) {
    copy(Address, evaluate(E.getArg(0)), T, E.getArg(0));
    return;
  }
  if (Constructor->isTrivial())
    return;

  auto Run = [&](const Value *This) {
    invoke({Constructor, &E, This, {E.getArgs(), E.getNumArgs()}, nullptr});
  };
  const ConstantArrayType *Array = Context.getAsConstantArrayType(T);
  if (!Array) {
    Run(Address);
    return;
  }
  Address = decay(Address, T);
  const uint64_t Count = Context.getConstantArrayElementCount(Array);
  const int64_t Bytes = Layout.sizeOf(Context.getBaseElementType(T));
  if (Count > MaxConstructedElements)
    Run(Graph.binary(Op::Add, Address, Graph.leaf(Op::Literal, tagOf(&E))));
  else
    for (uint64_t I = 0; I < Count; ++I)
      Run(Graph.offset(Address, I * Bytes));
}

void Interpreter::initializeMembers(const CXXConstructorDecl &Constructor) {
  const Value *This = Active.In->This;
  for (const CXXCtorInitializer *Init : Constructor.inits()) {
    const Value *Address = This;
    if (Init->isBaseInitializer())
      Address = Graph.offset(
          This,
          Layout.offsetOfBase(*Constructor.getParent(),
                              *Init->getBaseClass()->getAsCXXRecordDecl()));
    if (const IndirectFieldDecl *Nested = Init->getIndirectMember())
      for (const NamedDecl *Link : Nested->chain().drop_back())
        Address =
            Graph.offset(Address, Layout.offsetOf(*cast<FieldDecl>(Link)));

    const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init->getInit());
    if (Inherited) {
      // Its arguments are this constructor's own, and have no expressions.
      Graph.lose(This);
      for (const ParmVarDecl *Parameter : Constructor.parameters())
        Graph.lose(*Objects.lookup({Active.In, Parameter}));
    } else if (const FieldDecl *Field = Init->getAnyMember()) {
      buildField(Address, *Field, Init->getInit());
    } else {
      build(Address, Init->getInit());
    }
  }
}

} // namespace warplint
