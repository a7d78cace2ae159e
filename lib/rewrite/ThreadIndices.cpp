#include "rewrite/ThreadIndices.h"
#include "ast/SourceQueries.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

constexpr std::array<std::pair<llvm::StringLiteral, Op>, 4> IndexNames = {
    {{"threadIdx", Op::ThreadIdx},
     {"blockIdx", Op::BlockIdx},
     {"blockDim", Op::BlockDim},
     {"gridDim", Op::GridDim}}};

static std::optional<Op> indexNamed(const Stmt *S) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S))
    for (const auto &[Word, Is] : IndexNames)
      if (Name->getDecl()->getIdentifier() &&
          Name->getDecl()->getName() == Word)
        return Is;
  return std::nullopt;
}

static std::optional<IndexUse> useAt(const Stmt &S) {
  const auto *Member = dyn_cast<MSPropertyRefExpr>(&S);
  if (!Member)
    return std::nullopt;
  const Expr *Base = Member->getBaseExpr();
  if (const auto *Bound = dyn_cast<OpaqueValueExpr>(Base))
    Base = Bound->getSourceExpr();
  const std::optional<Op> Is = indexNamed(Base);
  const size_t Axis =
      StringRef("xyz").find(Member->getPropertyDecl()->getName());
  return Is && Axis < 3
             ? std::optional(IndexUse{*Is, static_cast<unsigned>(Axis), Member})
             : std::nullopt;
}

/// A conversion to a narrow type or to a real changes the number.
static const Expr *withoutWidening(const Expr *E) {
  for (E = E->IgnoreParens(); isa<CastExpr>(E);
       E = cast<CastExpr>(E)->getSubExpr()->IgnoreParens())
    if (const auto *Kind = E->getType()->getAs<BuiltinType>();
        !Kind ||
        !llvm::is_contained({BuiltinType::Int, BuiltinType::UInt,
                             BuiltinType::Long, BuiltinType::ULong,
                             BuiltinType::LongLong, BuiltinType::ULongLong},
                            Kind->getKind()))
      break;
  return E;
}

std::optional<IndexUse> indexUseOf(const Expr &E) {
  const auto *Property = dyn_cast<PseudoObjectExpr>(withoutWidening(&E));
  return Property ? useAt(*Property->getSyntacticForm()) : std::nullopt;
}

using ExprTest = llvm::function_ref<bool(const Expr &)>;

static bool combines(const Expr &E, BinaryOperatorKind By, ExprTest First,
                     ExprTest Second) {
  const auto *Both = dyn_cast<BinaryOperator>(withoutWidening(&E));
  return Both && Both->getOpcode() == By &&
         ((First(*Both->getLHS()) && Second(*Both->getRHS())) ||
          (First(*Both->getRHS()) && Second(*Both->getLHS())));
}

static auto isAlongX(Op Is) {
  return [Is](const Expr &E) {
    const std::optional<IndexUse> Use = indexUseOf(E);
    return Use && Use->Is == Is && Use->Axis == 0;
  };
}

bool isThreadNumber(const Expr &E) {
  return combines(E, BO_Add, isAlongX(Op::ThreadIdx), [](const Expr &First) {
    return combines(First, BO_Mul, isAlongX(Op::BlockIdx),
                    isAlongX(Op::BlockDim));
  });
}

bool isThreadCount(const Expr &E) {
  return combines(E, BO_Mul, isAlongX(Op::GridDim), isAlongX(Op::BlockDim));
}

std::vector<IndexUse> allIndexUses(const KernelModel &Model, WrittenCode &Code,
                                   Proof &Holds) {
  const FunctionDecl &Kernel = *Model.Kernel;
  Holds.require(!Model.IsFunction && !isInLibrary(Kernel) &&
                    !Model.HasBrokenCode,
                Kernel.getLocation(), "not all of the kernel was seen");
  for (const ExternalCall &Call : Model.ExternalCalls)
    Holds.require(false, innermostLocation(Call.At),
                  "this calls a function that was not seen");
  for (const Unknown &U : Model.Unknowns)
    Holds.require(!U.Callee || isAtomic(U.At, Model) || isTrap(U.At, Model),
                  innermostLocation(U.At),
                  "this calls a function that was not followed");
  for (const Point &P : Model.Skipped)
    Holds.require(P.In->InLibrary || !P.Node ||
                      isa<NullStmt, BreakStmt, CXXBoolLiteralExpr>(P.Node),
                  P.Node ? P.Node->getBeginLoc() : SourceLocation(),
                  "a constant decides whether this code runs");

  std::vector<IndexUse> Own;
  llvm::DenseSet<const FunctionDecl *> Seen;
  for (const InlinedCall &Call : Model.Calls) {
    const Stmt *Body = Call.Function->getBody();
    if (!Body || Holds.refusal() || !Seen.insert(Call.Function).second)
      continue;
    Holds.require(Call.InLibrary ||
                      !Code.codeVariesInPlace(Body->getSourceRange()),
                  Body->getBeginLoc(), "macros decide what this code does");
    forEachNode(*Body, [&](const Stmt &S) {
      const std::optional<IndexUse> Use = useAt(S);
      const auto *Assembly = dyn_cast<GCCAsmStmt>(&S);
      const bool ReadsRegister =
          Assembly && StringRef(Assembly->getAsmString()).contains("id");
      if (Use && !Call.Caller)
        Own.push_back(*Use);
      else
        Holds.require(!Use && !indexNamed(&S) && !ReadsRegister,
                      Call.Caller ? Call.Call->getBeginLoc() : S.getBeginLoc(),
                      "this reads the thread's place in another way");
    });
  }
  return Own;
}

void requireNoLaneWork(const KernelModel &Model, Proof &Holds) {
  const SourceLocation At = Model.Kernel->getLocation();
  Holds.require(
      !Model.LanesCooperate &&
          llvm::none_of(Model.Graph.values(),
                        [](const Value *V) { return V->is(Op::LaneId); }),
      At, "the lanes of a warp work together");
  // Threads may wait for one another by any other atomic.
  for (const Access &A : Model.Accesses)
    Holds.require(!A.Volatile || llvm::is_contained(atomicSumsOf(Model), &A),
                  innermostLocation(A.At),
                  "this access is volatile, or an atomic but no plain sum");
}

const VarDecl *threadNumberOf(const FunctionDecl &Kernel) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Kernel.getBody());
  if (Body)
    for (const Stmt *Line : Body->body())
      if (const auto *Declares = dyn_cast<DeclStmt>(Line))
        for (const Decl *D : Declares->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && Variable->getInit() &&
              Variable->getType()->isIntegerType() &&
              Kernel.getASTContext().getTypeSize(Variable->getType()) >= 32 &&
              isThreadNumber(*Variable->getInit()))
            return Variable;
  return nullptr;
}

} // namespace warplint
