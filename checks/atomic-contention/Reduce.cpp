#include "checks/atomic-contention/Reduce.h"
#include "ast/SourceQueries.h"
#include "checks/atomic-contention/Combiners.h"
#include "model/Atomics.h"
#include "rewrite/AtomicCall.h"
#include "rewrite/ThreadIndices.h"
#include "target/Nvcc.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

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
static std::vector<std::string> reduction(AtomicCall Atomic, Combiner By,
                                          const FunctionDecl &In,
                                          UseClassifier &Uses, Editor &Edits) {
  const CallExpr &Call = *Atomic.Call;
  const bool HasAlias = hasAlias(Call, Uses.Code);
  const std::string &Type = Atomic.Type, Lanes = Edits.freshName("lanes", Call),
                    Own = Edits.freshName("lane_" + nameOf(By).str(), Call),
                    Space = HasAlias ? "cg" : Edits.freshName("cg", Call);
  std::string Group = Space + "::coalesced_threads()";
  std::vector<std::string> Lines;
  if (!HasAlias)
    Lines.push_back("namespace " + Space + " = cooperative_groups;");
  // A term may branch or shuffle, so it is computed before the lanes are found.
  Lines.push_back(llvm::formatv("{0} {1} = {2};", Type, Own,
                                std::exchange(Atomic.Term, Own)));
  if (!isOneForBlock(*Call.getArg(0), In, Uses)) {
    const std::string Name = Edits.freshName("target", Call);
    Lines.push_back(llvm::formatv("{0} *{1} = {2};", Type, Name,
                                  std::exchange(Atomic.Target, Name)));
    Group =
        llvm::formatv("{0}::labeled_partition({1}, {2})", Space, Group, Name);
  }
  // cg::less would let a NaN hide the other lanes' values.
  const std::string Operator =
      By == Combiner::Sum
          ? llvm::formatv("{0}::plus<{1}>()", Space, Type).str()
          : llvm::formatv("[]({0} a, {0} b) {{ return ::{1}(a, b); }", Type,
                          nameOf(By))
                .str();
  llvm::append_values(Lines,
                      llvm::formatv("const auto {0} = {1};", Lanes, Group),
                      llvm::formatv("{0} = {1}::reduce({2}, {0}, {3});", Own,
                                    Space, Lanes, Operator),
                      llvm::formatv("if ({0}.thread_rank() == 0)", Lanes),
                      "\t" + Atomic.text());
  return Lines;
}

/// With \p Around, a thread first sums its terms over that loop.
static SharedRepair reduce(const Access &Update, const Loop *Around,
                           const KernelModel &Model, UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const InlinedCall &Inner = *Update.At.In;
  const bool IsHelper = isCasUpdate(Update) && Inner.Caller;
  const InlinedCall &Caller = IsHelper ? *Inner.Caller : Inner;
  const FunctionDecl &In = *Caller.Function;
  const Stmt &Node = IsHelper ? *Inner.Call : *Update.At.Node;
  const std::optional<Combiner> By =
      IsHelper ? combinerOf(*Inner.Function, Uses, Holds) : Combiner::Sum;
  auto Finish = [&] {
    return Edits.finish(By == Combiner::Sum
                            ? "add up in the warp before the atomic"
                            : "combine the warp's values before the atomic");
  };
  if (!By)
    return Finish();
  AtomicCall Atomic(
      Node, Caller,
      [&](const FunctionDecl &Callee) {
        return combinerOf(Callee, Uses, Holds) == By;
      },
      Uses, Edits);
  const SourceManager &Sources = Code.Context.getSourceManager();
  const SourceLocation At = Node.getBeginLoc();
  Holds.require(
      !Code.isConditional(At, Sources.getLocForStartOfFile(
                                  Sources.getFileID(Sources.getFileLoc(At)))) &&
          !In.hasAttr<CUDAHostAttr>(),
      At, "a compiler other than nvcc may read this file");
  Holds.require(!Code.numberIn(OldestArchitectureMacro), At,
                "the unit is built for a GPU that cannot match addresses");
  if (Holds.refusal())
    return Finish();

  if (!Around) {
    Edits.replaceByBlock(Node, reduction(Atomic, *By, In, Uses, Edits),
                         Code.parents(In));
  } else {
    const std::string Declaration =
        Atomic.deferPast(*Around, Update, Model, "thread_sum");
    // A thread that has added nothing may have no element.
    std::vector<std::string> Lines = {"if (" + Atomic.Term + " != 0) {"};
    llvm::transform(reduction(Atomic, *By, In, Uses, Edits),
                    std::back_inserter(Lines), deeper);
    Lines.emplace_back("}");
    Edits.surround(*Around->At.Node, {Declaration}, Lines, Code.parents(In));
  }
  Edits.include("cooperative_groups/reduce.h", At);
  return Finish();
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
