// Abstract interpretation of a kernel's syntax tree. Private to the model:
// the entry point is buildModel.

#ifndef WARPLINT_INTERPRET_INTERPRETER_H
#define WARPLINT_INTERPRET_INTERPRETER_H

#include "ast/TypeLayout.h"
#include "interpret/FunctionIndex.h"
#include "interpret/InlinePtx.h"
#include "interpret/Launchers.h"
#include "interpret/LocalMemory.h"
#include "model/KernelModel.h"
#include "model/Summary.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// Walks a kernel once, in program order, and fills in its model.
///
/// Both arms of a run-time branch are followed and then joined. A loop's body
/// is interpreted with a Phi in every cell that it changes; since those are
/// found by interpreting it, the body is redone until no new one appears.
/// Inlined calls and objects keep their identity between such passes, so what a
/// loop changes is learnt once and nests cost polynomial time.
///
/// A glvalue evaluates to its address. An aggregate is never a value: it is
/// built in place.
class Interpreter {
public:
  Interpreter(KernelModel &Model, FunctionIndex &Functions, TypeLayout &Layout,
              const Summaries &Others);

  llvm::Error run();

private:
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;
  using Values = llvm::SmallVector<const Value *, 4>;
  /// A syntax node within one inlined call.
  using Instance = std::pair<const void *, const void *>;

  /// The threads that reach a point, and what their variables hold.
  struct Flow {
    LocalMemory::State Memory;
    const Value *Guard = nullptr;
    bool Reachable = true;
  };

  /// Where `break`, `continue`, `return` or `goto` leads.
  struct Target {
    const void *Key = nullptr;
    /// The objects in scope there.
    size_t Scope = 0;
  };

  struct Jump {
    const void *Key = nullptr;
    Flow From;
  };

  struct Scoped {
    Object *Storage = nullptr;
    const clang::CXXDestructorDecl *Destructor = nullptr;
  };

  /// The state of the innermost inlined call.
  struct Activation {
    const InlinedCall *In = nullptr;
    const FunctionInfo *Info = nullptr;
    const Value *Result = nullptr;
    Target Return, Break, Continue;
  };

  struct LoopInfo {
    Loop *Model = nullptr;
    llvm::SmallSetVector<LocalMemory::Cell, 8> Carried;
  };

  struct LoopParts {
    const Stmt *Node = nullptr;
    const clang::DeclStmt *Variable = nullptr;
    const Expr *Condition = nullptr;
    const Expr *Increment = nullptr;
    llvm::function_ref<void()> Body;
    /// Set when the back edge is a `goto`, so that the body's end leaves.
    const clang::LabelDecl *Label = nullptr;
  };

  /// Counts one step and one level of nesting against the limits.
  class Step;
  class Checkpoint;

  // Interpreter.cpp: bookkeeping and control flow.
  void bindKernelParameter(const clang::ParmVarDecl &Parameter);
  void fail(const llvm::Twine &Reason);
  Point here(const Stmt *Node);
  const Value *work(WorkKind Kind, unsigned Cost, const Value *Result,
                    const Stmt *Node, Arithmetic Does = Arithmetic::Plain,
                    bool Wide = false);
  void effect(EffectKind Kind, const Stmt *Node,
              llvm::ArrayRef<const Value *> Inputs,
              const Value *Result = nullptr);
  void skip(const Stmt *Node);
  /// Records why \p V is not followed, and returns it.
  const Value *unknown(const Value *V, const Stmt *Node, llvm::StringRef Reason,
                       const clang::FunctionDecl *Callee = nullptr);
  /// A value of which nothing is known, not even whether it varies.
  const Value *lost(const Stmt *Node, llvm::StringRef Reason) {
    return unknown(Graph.opaque(Variation::Unknown), Node, Reason);
  }
  Flow assuming(Flow F, const Value *Condition);
  const Value *conditionSince(const Value *Guard, const Value *Outer);
  Flow join(const Flow &A, const Flow &B);
  void branch(const Value *Condition, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void jump(const Target &To, const Stmt *Node);
  void land(const void *Key, size_t FirstJump);
  void destroyDownTo(size_t Depth, const Stmt *Node);
  void leaveScope(size_t Depth, const Stmt *Node);

  // InterpretMemory.cpp
  Object &makeObject(Space In, int64_t Bytes);
  Object &declare(const void *Key, QualType T, const InlinedCall *In);
  Object &declareVariable(const clang::VarDecl &Variable,
                          const InlinedCall *In);
  const Value *temporary(const Expr *E);
  const Value *staticAddress(const clang::VarDecl &Variable);
  void pointIntoBuffer(Value &Pointer, const void *Key, std::string Name,
                       QualType T);
  const Value *decay(const Value *Address, QualType Array);
  const Value *load(const Value *Address, QualType T, const Stmt *Node);
  const Value *loadBytes(const Value *Address, int64_t Bytes, QualType T,
                         const Stmt *Node);
  void store(const Value *Address, QualType T, const Value *Data,
             const Stmt *Node);
  void storeBytes(const Value *Address, int64_t Bytes, QualType T,
                  const Value *Data, const Stmt *Node);
  void storeLocal(const Value *Address, int64_t Bytes, const Value *Data,
                  const Point &At);
  void copy(const Value *To, const Value *From, QualType T, const Stmt *Node);
  void record(AccessKind Kind, const Point &At, const Value *Address,
              const Value *Data, int64_t Bytes, QualType T);
  /// Records an access that one instruction makes as it is written.
  void touch(AccessKind Kind, const Value *Address, int64_t Bytes,
             const Stmt *Node, const Value *Data = nullptr);
  void escape(const Value *Pointer, const clang::FunctionDecl *Callee,
              const Stmt *Node);
  void name(const Value *V, const Object &Holder);

  // InterpretStmt.cpp
  void execute(const Stmt *S);
  void executeScoped(const Stmt *S);
  void executeBlock(llvm::ArrayRef<const Stmt *> Body, size_t FirstJump,
                    const clang::LabelDecl *Entered = nullptr);
  void executeDeclaration(const clang::VarDecl &Variable, const Stmt *Node);
  void executeIf(const clang::IfStmt &If);
  void executeSwitch(const clang::SwitchStmt &Switch);
  void executeReturn(const clang::ReturnStmt &Return);

  // InterpretLoop.cpp
  void executeLoopStmt(const Stmt &S, std::optional<int64_t> Pragma);
  void executeLoop(const LoopParts &Parts, std::optional<int64_t> Pragma);
  bool probeLoop(const LoopParts &Parts, LoopInfo &Info);
  void iterate(const LoopParts &Parts, const Loop &L);
  const Value *loopCondition(const LoopParts &Parts);
  void closePhi(Value &Phi, const Value *Next);
  void leaveLoop(const Loop &L, const Flow &Entry, size_t FirstJump);

  // InterpretExpr.cpp
  const Value *evaluate(const Expr *E);
  const Value *dispatch(const Expr *E);
  const Value *condition(const Expr *E) { return Graph.truth(evaluate(E)); }
  const Value *read(const Expr *LValue, const Value *Address);
  void assign(const Expr *LValue, const Value *Address, const Value *Data);
  const Value *pointerTo(const clang::FunctionDecl &Function);
  const Value *evaluateName(const clang::DeclRefExpr &Reference);
  const Value *evaluateMember(const clang::MemberExpr &Member);
  const Value *evaluateThis();
  const Value *evaluateChoice(const clang::AbstractConditionalOperator &E,
                              const Value *Into);
  const Value *evaluateUnknown(const Expr *E);
  const Value *fieldAddress(const Value *Record, const clang::FieldDecl &Field,
                            const Stmt *Node);
  const Value *knownConstant(const Expr *E);

  // InterpretOperator.cpp
  const Value *evaluateCast(const clang::CastExpr &Cast);
  const Value *evaluateUnary(const clang::UnaryOperator &E);
  const Value *evaluateBinary(const clang::BinaryOperator &E);
  const Value *evaluateLogical(const clang::BinaryOperator &E);
  const Value *arithmetic(clang::BinaryOperatorKind Kind, const Value *A,
                          QualType AType, const Value *B, QualType BType,
                          const Expr *Node);
  const Value *advance(const Value *Pointer, const Value *Index,
                       QualType Element);
  const Value *convert(const Value *V, QualType From, QualType To);
  const Value *wrap(const Value *V, QualType T);
  const Value *exactly(Op Operator, const Value *A, const Value *B, QualType T);
  void countConversion(const Value *V, QualType From, QualType To,
                       const Expr *Node);

  // InterpretInit.cpp
  void initialize(const Value *Address, QualType T, const Expr *Init);
  void storeIntegers(const Value *Address, QualType T,
                     const clang::APValue &Known, const Expr *Node);
  void build(const Value *Address, const Expr *E);
  void buildFromList(const Value *Address, QualType T,
                     llvm::ArrayRef<const Expr *> Inits, const Expr *Node);
  void buildField(const Value *Record, const clang::FieldDecl &Field,
                  const Expr *Init);
  void construct(const Value *Address, const clang::CXXConstructExpr &E);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor);
  void fill(const Value *Address, QualType T, const Value *Data,
            const Stmt *Node);

  // InterpretCall.cpp
  struct Call {
    const clang::FunctionDecl *Callee = nullptr;
    const Stmt *Node = nullptr;
    const Value *This = nullptr;
    llvm::ArrayRef<const Expr *> Arguments;
    /// Where an aggregate result is built.
    const Value *Into = nullptr;
  };
  const Value *evaluateCall(const clang::CallExpr &E, const Value *Into);
  const Value *invoke(const Call &C);
  const Value *inlineCall(const Call &C, const FunctionInfo &Info);
  const Value *callUnknown(const Call &C, llvm::StringRef Reason);
  const Value *returnFrom(const Call &C, const Value *Result);

  // InterpretExternal.cpp
  using Slots = std::map<int64_t, const Value *>;
  class Replay;
  const Value *callExternal(const Call &C);

  // InterpretBuiltin.cpp
  const Value *callBuiltin(const Call &C, const Builtin &Meaning);
  const Value *callMath(const Call &C, const Builtin &Meaning);
  const Value *callMemory(const Call &C, Builtin::Kind Is);
  const Value *callTexture(const Call &C);
  const Value *callAsyncCopy(const Call &C);
  void copyAsync(const Value *To, const Value *From, int64_t Bytes,
                 bool BypassesL1, const Stmt *Node);
  const Value *callFragment(const Call &C, bool Stores);
  void storeOutputs(const Call &C, llvm::ArrayRef<const Value *> Arguments,
                    const Value *Result);
  const Value *readRegister(const Builtin &Meaning, const Stmt *Node);
  Values argumentValues(const Call &C);
  const Value *loadParts(const Value *Address, const Expr *Aggregate);

  // InterpretSync.cpp
  void sync(SyncKind Kind, const Stmt *Node, const Value *Mask = nullptr,
            const Value *Result = nullptr);
  void syncAtBuiltin(const Call &C, llvm::ArrayRef<const Value *> Arguments,
                     const Value *Result);
  void syncAtUnseenCall(const Call &C);
  /// \p Operands has null for one that is not followed.
  void syncAtPtx(const PtxInstruction &I,
                 llvm::ArrayRef<const Value *> Operands, const Stmt *Node);

  // InterpretAsm.cpp
  class PtxRegisters;
  void executeAsm(const clang::GCCAsmStmt &Asm);
  void followPtx(const PtxInstruction &I, PtxRegisters &Registers,
                 const Stmt *Node);

  KernelModel &Model;
  ValueGraph &Graph;
  FunctionIndex &Functions;
  TypeLayout &Layout;
  const Summaries &Others;
  const Functors Bodies;
  const clang::ASTContext &Context;
  LocalMemory Memory;

  Flow Now;
  Activation Active;
  const Loop *InLoop = nullptr;
  std::vector<Jump> Jumps;
  std::vector<Scoped> Scope;
  /// The object whose default member initialisers are being run.
  const Value *Initializing = nullptr;

  llvm::DenseMap<Instance, Object *> Objects;
  llvm::DenseMap<Instance, InlinedCall *> Inlined;
  llvm::DenseMap<Instance, const Value *> Bound;
  llvm::DenseMap<Instance, size_t> LabelScopes;
  std::map<Instance, LoopInfo> Loops;
  llvm::DenseMap<std::pair<const Object *, int64_t>, const Value *> Arrays;
  llvm::DenseMap<const Value *, const clang::FunctionDecl *> FunctionValues;
  /// By buffer, the `__restrict__` variables that have pointed into it.
  llvm::DenseMap<const Object *, llvm::SmallSetVector<const Object *, 2>>
      Restrictors;
  /// The largest record of which a member was named, by its address without
  /// the constant.
  llvm::DenseMap<const Value *, QualType> Records;

  unsigned Order = 0, Steps = 0, Nesting = 0, LoopDepth = 0;
  std::string Failure;
};

class Interpreter::Step {
public:
  explicit Step(Interpreter &Owner);
  ~Step() { --Owner.Nesting; }
  explicit operator bool() const { return Owner.Failure.empty(); }

private:
  Interpreter &Owner;
};

/// Tells apart values that stand for different syntax nodes.
inline int64_t tagOf(const void *Node) {
  return reinterpret_cast<intptr_t>(Node);
}

} // namespace warplint

#endif
