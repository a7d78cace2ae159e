#include "checks/atomic-contention/Reduce.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "prove/Independence.h"
#include "rewrite/Editor.h"
#include "rewrite/LoopVariables.h"
#include "rewrite/OtherBuilds.h"
#include "rewrite/ThreadIndices.h"
#include "target/Nvcc.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

static bool isPlainAdd(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() &&
         Callee->getName() == "atomicAdd" && isInLibrary(*Callee) &&
         Call.getNumArgs() == 2 && Call.getType()->isBuiltinType() &&
         Call.getDirectCallee()->getASTContext().getTypeSize(Call.getType()) >=
             32;
}

/// The type of the term, as it is spelled for every instantiation.
static std::string typeOfTerm(const CallExpr &Call, const FunctionDecl &In,
                              Proof &Holds) {
  const FunctionDecl &Written = writtenForm(In);
  std::string Name = Call.getType().getAsString();
  for (const FunctionDecl *Form : formsOf(In))
    forEachNode(*Form->getBody(), [&](const Stmt &S) {
      const auto *Own = dyn_cast<CallExpr>(&S);
      if (!Own || Own->getSourceRange() != Call.getSourceRange())
        return;
      if (Form != &Written || !Own->isTypeDependent()) {
        Holds.require(isPlainAdd(*Own), S.getBeginLoc(),
                      "this is not CUDA's atomicAdd of a plain number in every "
                      "instantiation");
        return;
      }
      Name.clear();
      // Its pointer's variable has the type, whatever is added to that.
      forEachNode(*Own->getArg(0), [&](const Stmt &Part) {
        const auto *Use = dyn_cast<DeclRefExpr>(&Part);
        QualType T = Use ? Use->getType() : QualType();
        while (!T.isNull() && (T->isPointerType() || T->isArrayType()))
          T = QualType(T->getPointeeOrArrayElementType(), 0);
        if (Name.empty() && !T.isNull() && T->isTemplateTypeParmType())
          Name = T.getUnqualifiedType().getAsString();
      });
      Holds.require(!Name.empty(), S.getBeginLoc(),
                    "its type depends on template arguments");
    });
  return Name;
}

/// Whether the text alone shows that a block's threads all have \p Address.
static bool isOneForBlock(const Expr &Address, const FunctionDecl &In,
                          UseClassifier &Uses) {
  bool Same = In.hasAttr<CUDAGlobalAttr>() &&
              !Uses.Code.meaningVaries(Address.getSourceRange());
  SmallVector<const Expr *> Parts{&Address};
  while (Same && !Parts.empty()) {
    const Expr *E = Parts.pop_back_val()->IgnoreParenCasts();
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (const std::optional<IndexUse> Index = indexUseOf(*E))
      Same = Index->Is != Op::ThreadIdx;
    else if (Variable && isa<ParmVarDecl>(Variable))
      Same = !Uses.mayChange(*Variable, In);
    else if (Variable)
      Same = isSharedVariable(*Variable) || !Variable->hasLocalStorage();
    else if (isa<BinaryOperator, UnaryOperator, ArraySubscriptExpr>(E))
      for (const Stmt *Child : E->children())
        Parts.push_back(cast<Expr>(Child));
    else
      Same = isa<IntegerLiteral>(E);
  }
  return Same && isPlain(Address);
}

/// Whether the file of \p Use has made `cg` short for cooperative groups by
/// then.
static bool hasAlias(const Expr &Use, WrittenCode &Code) {
  ASTContext &Context = Code.Context;
  const SourceManager &Sources = Context.getSourceManager();
  const auto *Alias = Context.getTranslationUnitDecl()
                          ->lookup(&Context.Idents.get("cg"))
                          .find_first<NamespaceAliasDecl>();
  return Alias && Alias->getNamespace()->getName() == "cooperative_groups" &&
         Sources.isWrittenInSameFile(Alias->getLocation(), Use.getBeginLoc()) &&
         Alias->getLocation() < Use.getBeginLoc() &&
         !Code.isConditional(Alias->getLocation(), Use.getBeginLoc());
}

/// Without the braces around them.
static std::vector<std::string> reduction(const CallExpr &Call, StringRef Type,
                                          StringRef Term,
                                          const FunctionDecl &In,
                                          UseClassifier &Uses, Editor &Edits) {
  const bool HasAlias = hasAlias(Call, Uses.Code);
  const std::string Lanes = Edits.freshName("lanes", Call),
                    Sum = Edits.freshName("lane_sum", Call),
                    Space = HasAlias ? "cg" : Edits.freshName("cg", Call);
  std::string Target = Edits.text(Call.getArg(0)->getSourceRange()).str(),
              Group = Space + "::coalesced_threads()";
  std::vector<std::string> Lines;
  if (!HasAlias)
    Lines.push_back("\tnamespace " + Space + " = cooperative_groups;");
  // A term may branch or shuffle, so it is computed before the lanes are found.
  Lines.push_back(llvm::formatv("\t{0} {1} = {2};", Type, Sum, Term));
  if (!isOneForBlock(*Call.getArg(0), In, Uses)) {
    const std::string Name = Edits.freshName("target", Call);
    Lines.push_back(llvm::formatv("\t{0} *{1} = {2};", Type, Name,
                                  std::exchange(Target, Name)));
    Group =
        llvm::formatv("{0}::labeled_partition({1}, {2})", Space, Group, Name);
  }
  llvm::append_values(
      Lines, llvm::formatv("\tconst auto {0} = {1};", Lanes, Group),
      llvm::formatv("\t{0} = {1}::reduce({2}, {0}, {1}::plus<{3}>());", Sum,
                    Space, Lanes, Type),
      llvm::formatv("\tif ({0}.thread_rank() == 0)", Lanes),
      llvm::formatv("\t\tatomicAdd({0}, {1});", Target, Sum));
  return Lines;
}

/// With \p Around, a thread first sums its terms over that loop.
static SharedRepair reduce(const Access &Add, const Loop *Around,
                           const KernelModel &Model, UseClassifier &Uses) {
  constexpr llvm::StringLiteral Description =
      "add up in the warp before the atomic";
  WrittenCode &Code = Uses.Code;
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const FunctionDecl &In = *Add.At.In->Function;
  const auto *Call = dyn_cast<CallExpr>(Add.At.Node);
  const SourceLocation At = innermostLocation(Add.At);
  if (!Holds.require(Call && !Add.At.In->InLibrary && isPlainAdd(*Call) &&
                         isStatement(*Call, Code.parents(In)),
                     At, "this is no atomicAdd that is a statement of its own"))
    return Edits.finish(Description);
  const SourceManager &Sources = Code.Context.getSourceManager();
  Holds.require(
      !Code.isConditional(At, Sources.getLocForStartOfFile(
                                  Sources.getFileID(Sources.getFileLoc(At)))) &&
          !In.hasAttr<CUDAHostAttr>(),
      At, "a compiler other than nvcc may read this file");
  Holds.require(!Code.numberIn(OldestArchitectureMacro), At,
                "the unit is built for a GPU that cannot match addresses");
  Holds.require(!Code.codeVaries(Call->getSourceRange()), At,
                "macros decide what this adds");
  forEachNode(*Call->getArg(0), [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        Holds.requireNo(otherType(*Variable, At, Code));
  });
  const std::string Type = typeOfTerm(*Call, In, Holds);
  const StringRef Term = Edits.text(Call->getArg(1)->getSourceRange());
  Holds.require(!Term.empty() && isPlain(*Call->getArg(0)) &&
                    !Edits.text(Call->getArg(0)->getSourceRange()).empty(),
                At, "its arguments are in a macro, or change something");
  if (Holds.refusal())
    return Edits.finish(Description);

  if (!Around) {
    std::vector<std::string> Lines =
        reduction(*Call, Type, Term, In, Uses, Edits);
    Edits.replaceByBlock(*Call, Lines, Code.parents(In));
  } else if (Holds.require(Around->At.In == Add.At.In, At,
                           "it is in a callee")) {
    const Stmt &Node = *Around->At.Node;
    LoopVariables(*Around, Model, Uses, Holds)
        .requireInvariant(*Call->getArg(0));
    forEachNode(Node, [&](const Stmt &S) {
      Holds.require(!isa<ReturnStmt, LambdaExpr>(S), S.getBeginLoc(),
                    "this would skip the atomic");
    });
    const std::string Own = Edits.freshName("thread_sum", *Call);
    Edits.addLinesBefore(Node, {Type + " " + Own + " = 0;"});
    Edits.replace(Call->getSourceRange(), Own + " += " + Term);
    // A thread that has added nothing may have no element.
    std::vector<std::string> Lines = {"if (" + Own + " != 0) {"};
    llvm::append_range(Lines, reduction(*Call, Type, Own, In, Uses, Edits));
    Lines.emplace_back("}");
    Edits.addLinesAfter(Node, Lines);
  }
  Edits.include("cooperative_groups/reduce.h", At);
  Holds.assume(ReordersReduction);
  Holds.assume("nothing reads the sum before a barrier or the kernel's end");
  return Edits.finish(Description);
}

SharedRepair reduceInWarp(const Contention &C, const KernelModel &Model,
                          UseClassifier &Uses) {
  for (const Loop *Around : llvm::reverse(C.Invariant))
    if (SharedRepair Hoisted = reduce(*C.MemOp, Around, Model, Uses);
        !Hoisted->Holds.refusal())
      return Hoisted;
  return reduce(*C.MemOp, nullptr, Model, Uses);
}

} // namespace warplint
