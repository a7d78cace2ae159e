#include "checks/local-array/ComputedTable.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "rewrite/LoopHeader.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

/// Whether \p Root comes of constants and of the counter of \p L alone.
static bool isComputedBy(const Value *Root, const Loop &L) {
  bool IsConstant = true;
  walk(Root, [&](const Value *V) {
    return IsConstant &= V->InLoop == &L || V->isBinary() ||
                         llvm::is_contained({Op::Constant, Op::Address,
                                             Op::Select, Op::Not, Op::Wrap},
                                            V->Kind);
  });
  return IsConstant;
}

const Loop *fillingLoop(const Object &Array, const KernelModel &Model) {
  const Loop *Fill = nullptr;
  for (const Access &A : Model.Accesses) {
    if (A.Target != &Array)
      continue;
    if (!Fill)
      Fill = A.isLoad() ? nullptr : A.At.InLoop;
    if (!Fill || A.isLoad() == Fill->contains(A.At))
      return nullptr;
    if (!A.isLoad() &&
        !(isComputedBy(A.Address, *Fill) &&
          isComputedBy(A.Data->is(Op::Update) ? A.Data->stored() : A.Data,
                       *Fill)))
      return nullptr;
  }
  return Fill && Fill->ExactTrips && !Array.Lost ? Fill : nullptr;
}

/// Proves that \p For is `table[i] = integer arithmetic`, and returns that
/// name.
static const DeclRefExpr *requireConstantLoop(const LoopHeader &Header,
                                              const VarDecl &Table,
                                              Proof &Holds) {
  const Stmt *Body = withoutBraces(Header.For->getBody());
  const auto *Assign = dyn_cast<BinaryOperator>(Body);
  const auto Names = usesOf(Table, *Header.For);
  if (!Holds.require(Assign && Assign->getOpcode() == BO_Assign &&
                         Names.size() == 1 && isPlain(*Assign->getRHS()),
                     Body->getBeginLoc(), "this does more than set an element"))
    return nullptr;
  forEachNode(*Header.For, [&](const Stmt &S) {
    const auto *E = dyn_cast<Expr>(&S);
    const VarDecl *Variable = variableIn(S);
    Holds.require(
        !isa<CallExpr, PseudoObjectExpr, CXXThisExpr>(S) &&
            !(E && E->getType()->isFloatingType()) &&
            (!Variable || Variable == Header.Counter || Variable == &Table ||
             (Variable->isFileVarDecl() && constantValue(*Variable))),
        S.getBeginLoc(), "the compiler may not compute this as the GPU does");
  });
  return Names.front();
}

SharedRepair makeConstexpr(const VarDecl &Table, const Loop &Fill,
                           UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  const std::string Name = Table.getNameAsString(),
                    Description = "make '" + Name + "' static constexpr";
  const SourceLocation At = Table.getLocation();
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const FunctionDecl &In = *Fill.At.In->Function;
  Holds.require(Code.Context.getLangOpts().CPlusPlus17, At, "that needs C++17");
  Holds.require(
      !In.isConstexpr() && !isLambdaCallOperator(&In) &&
          &writtenForm(In) == &In &&
          !Code.mayHave("constexpr", {In.getBeginLoc(), In.getLocation()}),
      At, "its function is a template, a lambda or constexpr");
  const std::optional<LoopHeader> Header = headerOf(Fill, Uses, Holds);
  const Stmt *Line = statementBefore(*Fill.At.Node, Code.parents(In));
  const auto Brackets =
      Table.getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
  if (!Holds.require(loneVariableIn(Line) == &Table && !Table.getInit() &&
                         !Table.hasAttrs() && Brackets &&
                         Brackets.getElementLoc().getType()->isIntegerType(),
                     At,
                     "it is no plain array of integers just before its loop"))
    return Edits.finish(Description);
  if (!Holds.require(isa<DeclStmt>(Header->For->getInit()), At,
                     "its loop's counter is declared before it"))
    return Edits.finish(Description);
  const DeclRefExpr *Filled = requireConstantLoop(*Header, Table, Holds);
  Holds.require(
      !Code.meaningVaries({Line->getBeginLoc(), Header->For->getEndLoc()}), At,
      "macros decide what it holds");
  Holds.requireNo(otherSize(Table, Code));
  Holds.requireNo(Uses.usesOf(Table, In).firstBut([&](const Use &U) {
    return U.Name == Filled || U.Is == Use::Read || U.Is == Use::Measured;
  }));
  if (Holds.refusal())
    return Edits.finish(Description);

  const std::string Type = Edits.freshName("Table", *Line),
                    Once = Edits.freshName(Name + "_table", *Line),
                    Made = Edits.freshName("table", *Line);
  Edits.replaceStatement(*Line, "struct " + Type + " {");
  Edits.addLinesAfter(
      *Line,
      {llvm::formatv("\t{0} at{1};",
                     Edits.copy(Brackets.getElementLoc().getSourceRange()),
                     Edits.copy(Brackets.getBracketsRange())),
       "};", "static constexpr " + Type + " " + Once + " = [] {",
       "\t" + Type + " " + Made + " = {};"});
  Edits.indent(*Line, *Header->For);
  Edits.replace(Filled->getSourceRange(), Made + ".at");
  Edits.addLinesAfter(*Header->For,
                      {"\treturn " + Made + ";", "}();",
                       "const auto &" + Name + " = " + Once + ".at;"});
  return Edits.finish(Description);
}

} // namespace warplint
