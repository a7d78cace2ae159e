// Objects, and loads and stores through pointers to them.

#include "ast/SourceQueries.h"
#include "interpret/Interpreter.h"
#include "model/Limits.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

static bool isLocal(const Value *Address) {
  return Address->Base && Address->Base->Owner->In == Space::Local;
}

static void forEachPointee(const Value *Pointer,
                           llvm::function_ref<void(Object &)> Visit) {
  if (Pointer->Forks) {
    forEachPointee(Pointer->ifTrue(), Visit);
    forEachPointee(Pointer->ifFalse(), Visit);
  } else if (Pointer->Base) {
    Visit(*Pointer->Base->Owner);
  }
}

/// The view that a lambda or functor indexes, if \p Node is inside that call.
static const Stmt *viewBehind(const Stmt *Node, const InlinedCall &In) {
  const InlinedCall *Outermost = &In;
  while (Outermost && Outermost->Caller != In.Body)
    Outermost = Outermost->Caller;
  const auto *Call = In.Body && Outermost
                         ? dyn_cast<CXXOperatorCallExpr>(Outermost->Call)
                         : nullptr;
  return Call ? Call->getArg(0) : Node;
}

/// Whether \p T holds scalars of one kind, as an array or a wrapper of one
/// does.
static bool isHomogeneous(QualType T) {
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (Record && Record->hasDefinition() && !Record->getNumBases() &&
      llvm::hasSingleElement(Record->fields()))
    return isHomogeneous(Record->field_begin()->getType());
  return !T->getBaseElementTypeUnsafe()->isRecordType();
}

Object &Interpreter::makeObject(Space In, int64_t Bytes) {
  Object &O = Model.Objects.emplace_back();
  O.Id = Model.Objects.size() - 1;
  O.In = In;
  O.Whole = {&O, 0, Bytes};
  Value *Address = Graph.fresh(Op::Address);
  Address->Base = &O.Whole;
  O.Address = Address;
  return O;
}

Object &Interpreter::declare(const void *Key, QualType T,
                             const InlinedCall *In) {
  Object *&O = Objects[{In, Key}];
  if (!O) {
    O = &makeObject(Space::Local, Layout.sizeOf(T));
    O->Scope = In;
    O->HasArray = Layout.hasArray(T);
    O->LibraryLayout = isLibraryRecord(T);
    O->Whole.Homogeneous = isHomogeneous(T);
  }
  O->Alive = true;
  O->Declared = Order;

  const CXXRecordDecl *Record =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const bool Destroyed =
      Record && Record->hasDefinition() && !Record->hasTrivialDestructor();
  if (Destroyed && T->isArrayType())
    Graph.lose(*O);
  Scope.push_back({O, Destroyed ? Record->getDestructor() : nullptr});
  return *O;
}

Object &Interpreter::declareVariable(const VarDecl &Variable,
                                     const InlinedCall *In) {
  Object &O = declare(&Variable, Variable.getType(), In);
  O.Variable = &Variable;
  if (Variable.isInvalidDecl()) {
    Model.HasBrokenCode = true;
    Graph.lose(O);
  }
  return O;
}

const Value *Interpreter::temporary(const Expr *E) {
  const Value *Address = declare(E, E->getType(), Active.In).Address;
  initialize(Address, E->getType(), E);
  return Address;
}

const Value *Interpreter::staticAddress(const VarDecl &Variable) {
  Object *&O = Objects[{nullptr, Variable.getCanonicalDecl()}];
  if (O)
    return O->Address;
  const bool Const =
      Context.getBaseElementType(Variable.getType()).isConstQualified();
  const bool InGlobal = !isConstantVariable(Variable) &&
                        (!Const || Variable.hasAttr<CUDADeviceAttr>());
  O = &makeObject(isSharedVariable(Variable) ? Space::Shared
                  : InGlobal                 ? Space::Global
                                             : Space::Constant,
                  Layout.sizeOf(Variable.getType()));
  O->Variable = &Variable;
  O->Name = Variable.getNameAsString();
  O->Scope = Variable.isLocalVarDecl() ? Active.In : nullptr;
  O->Unaliased = Const;
  // All dynamic shared arrays are one, and other kernels may use a global one.
  O->Lost = O->In == Space::Shared &&
            (Variable.hasExternalStorage() || !Variable.isLocalVarDecl());
  return O->Address;
}

void Interpreter::pointIntoBuffer(Value &Pointer, const void *Key,
                                  std::string Name, QualType T) {
  if (!T->isObjectPointerType() && !T->isReferenceType())
    return;
  Object *&Buffer = Objects[{&Model, Key}];
  if (!Buffer) {
    Buffer = &makeObject(Space::Global, 0);
    Buffer->Name = std::move(Name);
    Buffer->LibraryLayout = isLibraryRecord(T->getPointeeType());
  }
  Pointer.Base = &Buffer->Whole;
}

// A run-time index into an array member leaves the other members alone.
const Value *Interpreter::decay(const Value *Address, QualType Array) {
  const auto [Core, Offset] = splitOffset(Address);
  if (!isLocal(Address) || Core != Address->Base->Owner->Address)
    return Address;
  Object &O = *Address->Base->Owner;
  const int64_t Bytes = Layout.sizeOf(Array);
  if (!Bytes || Bytes >= O.Whole.Bytes ||
      (O.Variable && O.Variable->getType()->isArrayType()))
    return Address;

  const Value *&Start = Arrays[{&O, Offset}];
  if (!Start || Start->Base->Bytes < Bytes) {
    Value *V = Graph.fresh(Op::Address);
    V->Base = &Model.Regions.emplace_back(Region{
        &O, Offset, Bytes, !Array->getBaseElementTypeUnsafe()->isRecordType()});
    Start = V;
  }
  return Start;
}

void Interpreter::record(AccessKind Kind, const Point &At, const Value *Address,
                         const Value *Data, int64_t Bytes, QualType T) {
  const Object *Target = Address->Base ? Address->Base->Owner : nullptr;
  if (!Now.Reachable || (isLocal(Address) && !Target->HasArray))
    return;
  const int64_t Width = std::min(
      {Bytes, MaxAccessBytes, T->isScalarType() ? Bytes : Layout.alignOf(T)});
  Access &A = Model.Accesses.emplace_back(
      Access{Kind, At, Target, Address, Data, Width, Bytes,
             T.isVolatileQualified(), T.getTypePtr()});
  if (!A.isIn(Space::Global))
    return;
  if (const auto It = Restrictors.find(Target); It != Restrictors.end())
    for (const Object *Holder : It->second)
      if (Holder->Alive)
        A.RestrictedSince = std::min(A.RestrictedSince, Holder->Declared);
  // A member that is an array adds its index to the record's address. nvcc
  // joins neither its elements, nor the stores of a class such as __half.
  bool Joins = Kind != AccessKind::Store || T->isScalarType() || Bytes > 2;
  for (const Value *Core = splitOffset(Address).first;
       Core->is(Op::Add) && !A.RecordBytes; Core = Core->lhs(), Joins = false)
    if (const QualType Record = Records.lookup(Core); !Record.isNull()) {
      A.RecordBytes = Layout.sizeOf(Record);
      A.RecordAlignment = Joins ? Layout.alignOf(Record) : Width;
    }
}

void Interpreter::touch(AccessKind Kind, const Value *Address, int64_t Bytes,
                        const Stmt *Node, const Value *Data) {
  if (Address->Forks) {
    branch(
        Address->condition(),
        [&] { touch(Kind, Address->ifTrue(), Bytes, Node, Data); },
        [&] { touch(Kind, Address->ifFalse(), Bytes, Node, Data); });
  } else if (!isLocal(Address) && Now.Reachable) {
    record(Kind, here(Node), Address,
           Data ? Data : Graph.opaque(Variation::Thread), Bytes,
           QualType(Context.CharTy).withVolatile());
  }
}

const Value *Interpreter::load(const Value *Address, QualType T,
                               const Stmt *Node) {
  return loadBytes(Address, Layout.sizeOf(T), T, Node);
}

/// Under `if (n == 3)`, nvcc too takes n for 3, and unrolls the loops over it.
static const Value *testedValue(const Value *V, const Value *Guard) {
  for (; Guard; Guard = Guard->outerGuard())
    if (const Value *Test = Guard->condition(); Test->is(Op::Equal) &&
                                                Test->lhs() == V &&
                                                Test->rhs()->is(Op::Constant))
      return Test->rhs();
  return V;
}

const Value *Interpreter::loadBytes(const Value *Address, int64_t Bytes,
                                    QualType T, const Stmt *Node) {
  if (Address->Forks) {
    const Value *Then = nullptr, *Else = nullptr;
    branch(
        Address->condition(),
        [&] { Then = loadBytes(Address->ifTrue(), Bytes, T, Node); },
        [&] { Else = loadBytes(Address->ifFalse(), Bytes, T, Node); });
    return Graph.select(Address->condition(), Then, Else);
  }
  if (Address->is(Op::Undefined) || Address->isConstant(0))
    return Graph.undefined();

  const Object *Target = Address->Base ? Address->Base->Owner : nullptr;
  if (isLocal(Address)) {
    const Value *V =
        Target->Lost ? unknown(Graph.opaque(Variation::Unknown, Address), Node,
                               "in a variable whose address has escaped")
                     : Memory.read(Now.Memory, Address, Bytes);
    if (Target->HasArray)
      record(AccessKind::Load, here(Node), Address, V, Bytes, T);
    if (V->is(Op::Argument) && T->isIntegralOrEnumerationType())
      return testedValue(V, Now.Guard);
    if (!V->is(Op::Element) || !T->isObjectPointerType() ||
        !isa_and_nonnull<ParmVarDecl>(Target->Variable) ||
        Target->Scope->Caller)
      return V;
    // One of a table of buffers that the kernel is given.
    Value *Pointer = Graph.fresh(Op::Pure, 0, V);
    pointIntoBuffer(*Pointer, Address, sourceText(*Node, Context), T);
    return Pointer;
  }
  if (Target && Target->Unaliased && Target->Variable &&
      Target->Variable->hasInit() && Target->In == Space::Constant) {
    const Value *Entry =
        Graph.derive(Op::Element, 0, Graph.leaf(Op::Literal), Address);
    if (isConstantVariable(*Target->Variable))
      record(AccessKind::Load, here(Node), Address, Entry, Bytes, T);
    return Entry;
  }

  Value *V = Graph.fresh(Op::Load, 0, Address);
  if (Target && Target->In != Space::Shared &&
      (T->isObjectPointerType() || T->isReferenceType())) {
    pointIntoBuffer(*V, Address,
                    sourceText(*viewBehind(Node, *Active.In), Context), T);
  }
  record(AccessKind::Load, here(Node), Address, V, Bytes, T);
  return Target && Target->In != Space::Constant
             ? work(WorkKind::Load, 1, V, Node)
             : V;
}

void Interpreter::store(const Value *Address, QualType T, const Value *Data,
                        const Stmt *Node) {
  storeBytes(Address, Layout.sizeOf(T), T, Data, Node);
}

void Interpreter::storeBytes(const Value *Address, int64_t Bytes, QualType T,
                             const Value *Data, const Stmt *Node) {
  if (!Now.Reachable || Address->is(Op::Undefined))
    return;
  if (Address->Forks) {
    branch(
        Address->condition(),
        [&] { storeBytes(Address->ifTrue(), Bytes, T, Data, Node); },
        [&] { storeBytes(Address->ifFalse(), Bytes, T, Data, Node); });
    return;
  }

  if (!isLocal(Address)) {
    if (T.isVolatileQualified() ||
        (Address->Base && Address->Base->Owner->In == Space::Global))
      escape(Data, nullptr, Node);
    Graph.lose(Data);
    record(AccessKind::Store, here(Node), Address, Data, Bytes, T);
    return;
  }

  const Point At = here(Node);
  // ptxas moves a volatile word to a register, and any other stays in memory.
  if (T.isVolatileQualified() && (Bytes != 4 || Address->Base->Owner->HasArray))
    effect(EffectKind::Other, Node, Data);
  else if (T.isVolatileQualified())
    Model.Sinks.push_back({FalseSinkKind::VolatileLocal, At, Data});
  storeLocal(Address, Bytes, Data, At);
  record(AccessKind::Store, At, Address, Model.Assignments.back().Data, Bytes,
         T);
}

void Interpreter::storeLocal(const Value *Address, int64_t Bytes,
                             const Value *Data, const Point &At) {
  Object &Target = *Address->Base->Owner;
  forEachPointee(Data, [&](Object &Pointee) {
    if (!llvm::is_contained(Target.Pointees, &Pointee))
      Target.Pointees.push_back(&Pointee);
  });
  if (Target.Lost)
    Graph.lose(Data);
  if (Target.Variable && Target.Variable->getType().isRestrictQualified())
    forEachPointee(Data, [&](const Object &Buffer) {
      Restrictors[&Buffer].insert(&Target);
    });
  name(Data, Target);
  Model.Assignments.push_back(
      {At, &Target, Memory.write(Now.Memory, Address, Bytes, Data)});
}

// Outside local memory, an aggregate moves in pieces as wide as its alignment.
void Interpreter::copy(const Value *To, const Value *From, QualType T,
                       const Stmt *Node) {
  if (const Value *Fork = From->Forks ? From : To->Forks ? To : nullptr) {
    auto Through = [&](const Value *Arm) {
      copy(Fork == From ? To : Arm, Fork == From ? Arm : From, T, Node);
    };
    branch(
        Fork->condition(), [&] { Through(Fork->ifTrue()); },
        [&] { Through(Fork->ifFalse()); });
    return;
  }
  const int64_t Piece = std::min(Layout.alignOf(T), MaxAccessBytes);
  for (ArrayRef<Leaf> Rest = Layout.leaves(T); !Rest.empty() && Step(*this);) {
    const Leaf &First = Rest.front();
    const ArrayRef<Leaf> Group = Rest.take_while([&](const Leaf &L) {
      return &L == &First ||
             (L.Offset / Piece == First.Offset / Piece &&
              (L.Offset + L.Bytes - 1) / Piece == First.Offset / Piece &&
              !L.Type->isPointerType() && !First.Type->isPointerType());
    });
    Rest = Rest.drop_front(Group.size());

    const bool Packed = Group.size() > 1;
    const int64_t Begin = First.Offset / Piece * Piece;
    const Value *Whole =
        Packed && !isLocal(From)
            ? loadBytes(Graph.offset(From, Begin), Piece, T, Node)
            : nullptr;
    // A long array in the record is as well aligned as the record.
    auto TypeOf = [&](const Leaf &L) {
      if (isAggregate(L.Type) && L.Offset % Piece == 0 && L.Bytes % Piece == 0)
        return T;
      return L.Type;
    };
    Values Parts;
    for (const Leaf &L : Group)
      Parts.push_back(Whole ? Graph.pure(L.Offset, Whole)
                            : loadBytes(Graph.offset(From, L.Offset), L.Bytes,
                                        TypeOf(L), Node));

    if (Packed && !isLocal(To)) {
      storeBytes(Graph.offset(To, Begin), Piece, T, Graph.pure(0, Parts), Node);
      continue;
    }
    for (const auto &[L, Part] : llvm::zip(Group, Parts))
      storeBytes(Graph.offset(To, L.Offset), L.Bytes,
                 T.isVolatileQualified() ? L.Type.withVolatile() : TypeOf(L),
                 Part, Node);
  }
}

void Interpreter::escape(const Value *Pointer, const FunctionDecl *Callee,
                         const Stmt *Node) {
  forEachPointee(Pointer, [&](const Object &O) {
    if (O.In == Space::Local && O.HasArray && Now.Reachable)
      Model.Escapes.push_back({here(Node), &O, Callee});
  });
}

void Interpreter::name(const Value *V, const Object &Holder) {
  const VarDecl *Variable = Holder.Variable;
  if (!Variable || V->is(Op::Constant) ||

      !Variable->getType()->isIntegralOrEnumerationType() ||
      Variable->isImplicit() || !Variable->getIdentifier() ||
      Holder.Scope->InLibrary)
    return;
  // A launcher's names give way to those of what it runs.
  const InlinedCall &In = *Holder.Scope;
  const unsigned Depth =
      In.Body ? In.Depth - In.Body->Depth
              : In.Depth + (Bodies.empty() ? 0 : limits::CallDepth);
  const auto [It, New] = Model.Names.try_emplace(V);
  if (New || Depth < It->second.Depth ||
      (In.Body == &In && !V->is(Op::Argument) &&
       It->second.Variable->getDeclContext() != In.Function))
    It->second = {Variable->getName().str(), Variable, Depth};
}

} // namespace warplint
