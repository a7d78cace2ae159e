#include "rewrite/WorkItems.h"
#include "ast/SourceQueries.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "prove/Independence.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

constexpr llvm::StringLiteral DependsOnGrid =
    "more than this loop's start and step depends on the grid";

/// \p E, or the value of the variable that it names, if nothing else reads
/// that.
static const Expr *valueOf(const Expr *E, const FunctionDecl &Kernel) {
  const VarDecl *Variable = E ? variableIn(*E) : nullptr;
  return Variable && Variable->isLocalVarDecl() &&
                 usesOf(*Variable, *Kernel.getBody()).size() == 1
             ? Variable->getInit()
             : E;
}

static bool stridesByThreads(const CountedLoop &Counted,
                             const FunctionDecl &Kernel) {
  const Expr *First = valueOf(&Counted.first(), Kernel),
             *Step = valueOf(Counted.step(), Kernel);
  return First && Step && isThreadNumber(*First) && isThreadCount(*Step);
}

unsigned gridStrideAxis(const CountedLoop &Counted, ArrayRef<IndexUse> Indices,
                        const FunctionDecl &Kernel, Proof &Holds) {
  auto IndexIn = [&](const Expr *E) {
    E = valueOf(E, Kernel);
    return (E ? indexUseOf(*E) : std::nullopt).value_or(IndexUse());
  };
  const IndexUse First = IndexIn(&Counted.first()),
                 Step = IndexIn(Counted.step());
  const bool ByBlocks = First.Is == Op::BlockIdx && Step.Is == Op::GridDim &&
                        First.Axis == Step.Axis;
  const unsigned Axis = ByBlocks ? First.Axis : 0;
  // A trip keeps its threadIdx in any grid, so the kernel may read that.
  const auto OfSide = llvm::count_if(Indices, [&](const IndexUse &I) {
    return I.Axis == Axis && (I.Is == Op::BlockIdx || I.Is == Op::GridDim);
  });
  Holds.require((ByBlocks || stridesByThreads(Counted, Kernel)) && OfSide == 2,
                Counted.node().getBeginLoc(), DependsOnGrid);
  return Axis;
}

WorkItems::WorkItems(const KernelModel &Model, UseClassifier &Uses,
                     Editor &Edits)
    : Model(Model), Uses(Uses), Edits(Edits), Holds(Edits.Holds) {
  const size_t Indices = allIndexUses(Model, Uses.Code, Holds).size();
  requireNoLaneWork(Model, Holds);
  for (const Access &A : Model.Accesses)
    Holds.require(!A.isIn(Space::Shared), innermostLocation(A.At),
                  "the block's threads work together");
  for (const Effect &E : Model.Effects)
    Holds.require(isAtomic(E.At, Model), innermostLocation(E.At),
                  "this depends on which threads do the work");
  const auto *Body = dyn_cast<CompoundStmt>(Model.Kernel->getBody());
  if (!Holds.require(Body, Model.Kernel->getLocation(), "it has no plain body"))
    return;
  Lines = {Body->body_begin(), Body->body_end()};
  const auto Strides = llvm::find_if(
      Model.Loops, [](const Loop *L) { return stridesByGrid(*L); });
  if (Strides == Model.Loops.end())
    readGuard(Indices);
  else
    readLoop(**Strides, Indices);
  forEachNode(*Body, [&](const Stmt &S) {
    Holds.require(!isa<ReturnStmt>(S) ||
                      (Guard && Test->getOpcode() == BO_GE &&
                       &S == withoutBraces(Guard->getThen())),
                  S.getBeginLoc(), "a thread may return here");
  });
}

void WorkItems::readLoop(const Loop &L, size_t Indices) {
  const CountedLoop Counted(L, Model, Uses, Edits);
  if (Holds.refusal())
    return;
  Holds.require(stridesByThreads(Counted, *Model.Kernel) &&
                    Indices == IndicesOfNumber + IndicesOfCount,
                Counted.node().getBeginLoc(), DependsOnGrid);
  For = Lines.back();
  const auto *Unrolled = dyn_cast<AttributedStmt>(For);
  Holds.require((Unrolled ? Unrolled->getSubStmt() : For) == L.At.Node &&
                    Counted.totals().empty(),
                For->getBeginLoc(), "each thread has a result of its own");
  For = L.At.Node;
  for (const Access &A : Model.Accesses)
    Holds.require(A.isLoad() || A.isIn(Space::Local) || L.contains(A.At),
                  innermostLocation(A.At), "each thread writes this once");
}

void WorkItems::requireOnlyRead(const VarDecl &Variable) {
  if (Variable.getIdentifier())
    Holds.requireNo(Uses.mayChange(Variable, *Model.Kernel));
}

void WorkItems::readGuard(size_t Indices) {
  const auto *At = llvm::find_if_not(Lines, llvm::IsaPred<DeclStmt>);
  if (At != Lines.begin() && At != Lines.end()) {
    Declaration = cast<DeclStmt>(At[-1]);
    Guard = dyn_cast<IfStmt>(*At);
  }
  Test = Guard && !Guard->getElse() && !Guard->getInit()
             ? dyn_cast<BinaryOperator>(Guard->getCond()->IgnoreParens())
             : nullptr;
  Item = Test && Declaration->isSingleDecl() ? variableIn(*Test->getLHS())
                                             : nullptr;
  const Expr *Init =
      Item && Item == Declaration->getSingleDecl() ? Item->getInit() : nullptr;
  const std::optional<IndexUse> Lone = Init ? indexUseOf(*Init) : std::nullopt;
  ByBlock = Lone && Lone->Is == Op::BlockIdx && Lone->Axis == 0;
  if (!Holds.require(
          Init && Item->getInitStyle() == VarDecl::CInit &&
              isWordOrMore(Item->getType(), Uses.Code.Context) &&
              (ByBlock ? Indices == 1
                       : isThreadNumber(*Init) && Indices == IndicesOfNumber) &&
              (Guard == Lines.back()
                   ? Test->getOpcode() == BO_LT
                   : Test->getOpcode() == BO_GE &&
                         isa<ReturnStmt>(withoutBraces(Guard->getThen()))),
          Model.Kernel->getLocation(),
          "the kernel does not start with its thread's number and a test of "
          "that against a bound")) {
    Guard = nullptr;
    return;
  }
  // One thread may take several items, each of which must find these as they
  // were.
  for (const ParmVarDecl *Parameter : Model.Kernel->parameters())
    requireOnlyRead(*Parameter);
  for (const Stmt *Line : llvm::make_range(Lines.begin(), At))
    for (const Decl *D : cast<DeclStmt>(Line)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        requireOnlyRead(*Variable);
  for (const Access &A : Model.Accesses)
    Holds.require(A.At.Guard, innermostLocation(A.At),
                  "a thread without an item gets here too");
  Holds.require(isPlain(*Test->getRHS()) && usesOf(*Item, *Test).size() == 1,
                Test->getBeginLoc(), "this bound is not the same for all");
  Holds.assume("every launch has a thread for each '" +
               Item->getNameAsString() + "' below '" +
               Edits.copy(Test->getRHS()->getSourceRange()) + "'");
}

void WorkItems::numberByThread() {
  Edits.replace(Item->getInit()->getSourceRange(),
                "blockIdx.x * blockDim.x + threadIdx.x");
}

void WorkItems::loopBetween(ArrayRef<std::string> Before,
                            std::vector<std::string> After) {
  if (For) {
    Edits.addLinesBefore(*For, Before);
    Edits.addLinesAfter(*For, After);
    return;
  }
  Holds.require(!ByBlock, Item->getLocation(), "each block takes one item");
  assumeNoOverflow(*Item, Holds);
  const std::string Head = llvm::formatv(
      "for ({0} {1} = {2}; {1} < {3}; {1} += gridDim.x * blockDim.x)",
      Edits.copy(Item->getTypeSourceInfo()->getTypeLoc().getSourceRange()),
      Item->getName(), Edits.copy(Item->getInit()->getSourceRange()),
      Edits.copy(Test->getRHS()->getSourceRange()));
  Edits.replaceStatement(*Declaration, "");
  Edits.addLinesBefore(*Guard, Before);
  if (Guard == Lines.back()) {
    Edits.replace({Guard->getIfLoc(), Guard->getRParenLoc()}, Head);
  } else {
    Edits.replaceStatement(*Guard, Head + " {");
    Edits.indent(*Guard, *Lines.back());
    After.insert(After.begin(), "}");
  }
  Edits.addLinesAfter(*Lines.back(), After);
}

} // namespace warplint
