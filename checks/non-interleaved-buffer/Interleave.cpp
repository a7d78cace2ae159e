#include "checks/non-interleaved-buffer/Interleave.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/ThreadIndices.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {
namespace {

const Decl *declarationIn(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenCasts());
  return Name ? Name->getDecl() : nullptr;
}

class Interleaver {
public:
  Interleaver(const Object &Buffer, const KernelModel &Model,
              UseClassifier &Uses)
      : Buffer(Buffer), Model(Model), Kernel(*Model.Kernel), Uses(Uses),
        Code(Uses.Code), Edits(Code), Holds(Edits.Holds),
        Thread(threadNumberOf(Kernel)) {}

  SharedRepair run() {
    const ParmVarDecl *Named = parameterNamed(Buffer.Name, Kernel);
    allIndexUses(Model, Code, Holds);
    Holds.require(Named, Kernel.getLocation(),
                  "the buffer is no parameter of the kernel");
    Holds.require(Thread && isFixed(*Thread), Kernel.getLocation(),
                  "no variable holds the thread's number along x");
    if (!Holds.refusal()) {
      for (const LaunchSite &Site : allLaunchSites(Model, Code, Holds))
        requirePrivate(Site, Named->getFunctionScopeIndex());
      chooseCount();
    }
    if (!Holds.refusal())
      editUses(*Named);
    Holds.assume("each thread keeps within its own slice of '" + Buffer.Name +
                 "', and reads only what it has written in the same launch");
    return Edits.finishKernel("interleave '" + Buffer.Name + "'");
  }

private:
  bool isFixed(const VarDecl &Variable) {
    return !Uses.mayChange(Variable, Kernel);
  }

  /// The host only allocates it, gives it to this kernel, and frees it.
  void requirePrivate(const LaunchSite &Site, unsigned Index) {
    const Expr &Given = *Site.Call.getArg(Index);
    const auto *Variable = dyn_cast_or_null<VarDecl>(declarationIn(&Given));
    const auto *Host =
        Variable && Variable->isLocalVarDecl() &&
                Variable->getType()->isPointerType() &&
                (!Variable->getInit() ||
                 Variable->getInit()->isNullPointerConstant(
                     Code.Context, Expr::NPC_ValueDependentIsNotNull))
            ? dyn_cast<FunctionDecl>(Variable->getDeclContext())
            : nullptr;
    if (!Holds.require(Host, Given.getBeginLoc(),
                       "other code may depend on this buffer's layout"))
      return;
    const ParentMap &Parents = Code.parents(*Host);
    llvm::DenseSet<SourceLocation> Known = {Variable->getLocation()};
    const SourceManager &Sources = Code.Context.getSourceManager();
    for (const DeclRefExpr *Name : usesOf(*Variable, *Host->getBody())) {
      const Stmt *User = Parents.getParent(Name);
      while (isa_and_nonnull<CastExpr, ParenExpr>(User) ||
             (isa_and_nonnull<UnaryOperator>(User) &&
              cast<UnaryOperator>(User)->getOpcode() == UO_AddrOf))
        User = Parents.getParent(User);
      const auto *Call = dyn_cast_or_null<CallExpr>(User);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      const bool Allocates =
          Callee && Callee->getIdentifier() && isInLibrary(*Callee) &&
          llvm::is_contained(
              {"cudaMalloc", "cudaMallocAsync", "cudaFree", "cudaFreeAsync"},
              Callee->getName());
      Holds.require(
          Allocates ||
              (Callee && &writtenForm(*Callee) == &writtenForm(Kernel) &&
               Call->getArg(Index)->IgnoreParenCasts() == Name),
          Name->getLocation(), "this may depend on the buffer's layout");
      Known.insert(Sources.getSpellingLoc(Name->getLocation()));
    }
    const auto Written = Code.mentions(Variable->getName(), *Host->getBody());
    Holds.require(Written && llvm::all_of(*Written,
                                          [&](SourceLocation At) {
                                            return Known.contains(At);
                                          }),
                  Variable->getLocation(),
                  "code that was not parsed may use this buffer");
    // Threads that differ only along another axis would share a slice.
    Site.requireFlat(Code, Holds);
  }

  /// The slices are those of all threads, or of the `n` in `if (t < n)`.
  void chooseCount() {
    std::set<const VarDecl *> Bounds;
    bool IsFirst = true;
    for (const Access &A : Model.Accesses) {
      if (A.Target != &Buffer)
        continue;
      const VarDecl *Bound = nullptr;
      for (const Value *G = A.At.Guard; G; G = G->outerGuard())
        for (const Value *Test : conjuncts(G->condition()))
          if (const VarDecl *Own = boundIn(Test))
            Bound = Own;
          else if (IsFirst)
            Holds.require(Model.variation(Test) <= Variation::Grid,
                          innermostLocation(A.At),
                          "it is not known which threads have a slice");
      IsFirst = false;
      Bounds.insert(Bound);
    }
    if (!Holds.require(Bounds.size() == 1, Kernel.getLocation(),
                       "it is not known which threads have a slice"))
      return;
    const VarDecl *Bound = *Bounds.begin();
    const Stmt &First = *cast<CompoundStmt>(Kernel.getBody())->body_front();
    Count = Edits.freshName("slices", First);
    Edits.addLinesBefore(First, {"const size_t " + Count + " = " +
                                 (Bound ? Bound->getNameAsString()
                                        : "size_t{gridDim.x} * blockDim.x") +
                                 ";"});
    Holds.assume("'" + Buffer.Name + "' has a whole slice for " +
                 (Bound ? "each number below '" + Bound->getNameAsString() + "'"
                        : "every thread"));
  }

  /// The parameter that \p Test keeps the thread's number below, if it does.
  const VarDecl *boundIn(const Value *Test) {
    if (!Test->is(Op::Less) || !Test->rhs()->is(Op::Argument) ||
        Model.Names.lookup(Test->lhs()).Variable != Thread)
      return nullptr;
    const VarDecl *Bound = Model.Names.lookup(Test->rhs()).Variable;
    return Bound && Bound->getType()->isIntegerType() && isFixed(*Bound)
               ? Bound
               : nullptr;
  }

  /// Whether \p E is the thread's number times a length that all threads share,
  /// and the same as any before.
  bool isSliceStart(const Expr &E) {
    const auto *Product = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
    if (!Product || Product->getOpcode() != BO_Mul)
      return false;
    const bool ThreadFirst = declarationIn(Product->getLHS()) == Thread;
    if (!ThreadFirst && declarationIn(Product->getRHS()) != Thread)
      return false;
    const Expr &Length = *(ThreadFirst ? Product->getRHS() : Product->getLHS())
                              ->IgnoreParenCasts();
    bool IsShared = true;
    forEachNode(Length, [&](const Stmt &S) {
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      const auto *Variable =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      IsShared &= !isa<CallExpr, ArraySubscriptExpr, PseudoObjectExpr>(S) &&
                  (!Variable || constantValue(*Variable) ||
                   (isa<ParmVarDecl>(Variable) && isFixed(*Variable)));
    });
    Lengths.insert(shapeOf(Length, Code.Context));
    return IsShared && Lengths.size() == 1;
  }

  /// The terms of a sum, but for the one that is a slice's start, as a factor.
  /// Nothing unless there is just one such.
  std::optional<std::string> withoutStart(const Expr &Index) {
    std::vector<std::pair<StringRef, const Expr *>> Terms;
    const Expr *Rest = Index.IgnoreParenImpCasts();
    for (const BinaryOperator *Sum = nullptr;
         (Sum = dyn_cast<BinaryOperator>(Rest)) && Sum->isAdditiveOp();
         Rest = Sum->getLHS()->IgnoreParenImpCasts())
      Terms.emplace(Terms.begin(), Sum->getOpcodeStr(), Sum->getRHS());
    Terms.emplace(Terms.begin(), "+", Rest);
    const size_t All = Terms.size();
    llvm::erase_if(Terms, [&](const auto &Term) {
      return Term.first == "+" && isSliceStart(*Term.second);
    });
    if (Terms.size() + 1 != All || (!Terms.empty() && Terms[0].first != "+"))
      return std::nullopt;
    std::string Text;
    for (const auto &[Sign, Term] : Terms)
      Text +=
          (Text.empty() ? "" : " " + Sign.str() + " ") + Edits.operand(*Term);
    return Terms.size() > 1 ? "(" + Text + ")" : Text;
  }

  /// Null unless \p Pointer is only used to reach one element.
  const ArraySubscriptExpr *elementThrough(const DeclRefExpr &Pointer) {
    const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(
        Code.parents(Kernel).getParentIgnoreParenImpCasts(
            const_cast<DeclRefExpr *>(&Pointer)));
    return Element && Element->getBase()->IgnoreParenImpCasts() == &Pointer &&
                   Uses.classify(*Element, Kernel).value_or(Use::Address) <=
                       Use::Write
               ? Element
               : nullptr;
  }

  /// The pointer that is declared as `Pointer + start` or `&Pointer[start]`.
  const VarDecl *editSliceFrom(const DeclRefExpr &Pointer) {
    const VarDecl *Slice = nullptr;
    forEachNode(*Kernel.getBody(), [&](const Stmt &S) {
      const VarDecl *Variable = loneVariableIn(&S);
      if (!Variable || !Variable->getInit())
        return;
      if (const auto [Base, Start] = baseAndIndex(*Variable->getInit());
          Base == &Pointer && isSliceStart(*Start)) {
        Edits.replace(Start->getSourceRange(), Thread->getName());
        Slice = Variable;
      }
    });
    return Slice;
  }

  void editUses(const VarDecl &Pointer) {
    const std::string Otherwise =
        "this is no subscript of the thread's own slice of '" + Buffer.Name +
        "'";
    for (const DeclRefExpr *Name : usesOf(Pointer, *Kernel.getBody())) {
      const ArraySubscriptExpr *Element = elementThrough(*Name);
      if (const auto Own =
              Element ? withoutStart(*Element->getIdx()) : std::nullopt) {
        Edits.replace(Element->getIdx()->getSourceRange(),
                      (Own->empty() ? "" : *Own + " * " + Count + " + ") +
                          Thread->getName());
        continue;
      }
      const VarDecl *Slice = editSliceFrom(*Name);
      if (!Holds.require(Slice, Name->getLocation(), Otherwise))
        return;
      for (const DeclRefExpr *Use : usesOf(*Slice, *Kernel.getBody()))
        if (const ArraySubscriptExpr *Own = elementThrough(*Use);
            Holds.require(Own, Use->getLocation(), Otherwise) &&
            Edits.text(Own->getIdx()->getSourceRange()) != "0")
          Edits.replace(Own->getIdx()->getSourceRange(),
                        Edits.operand(*Own->getIdx()) + " * " + Count);
    }
  }

  const Object &Buffer;
  const KernelModel &Model;
  const FunctionDecl &Kernel;
  UseClassifier &Uses;
  WrittenCode &Code;
  Editor Edits;
  Proof &Holds;
  const VarDecl *Thread;
  /// The new variable that holds the number of slices.
  std::string Count;
  std::set<llvm::FoldingSetNodeID> Lengths;
};

} // namespace

SharedRepair interleaveScratch(const Object &Buffer, const KernelModel &Model,
                               UseClassifier &Uses) {
  return Interleaver(Buffer, Model, Uses).run();
}

} // namespace warplint
