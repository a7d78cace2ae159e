#include "rewrite/Restrict.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "rewrite/Editor.h"
#include "rewrite/OtherBuilds.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warplint {

/// Proves that no caller gives \p Name's buffer to the kernel twice.
static void requireOwnBuffer(StringRef Name, const FunctionDecl &Kernel,
                             UseClassifier &Uses, Proof &Holds) {
  for (const FunctionDecl *Form : formsOf(Kernel))
    for (const ParmVarDecl *Other : Form->parameters())
      if (const ParmVarDecl *Own = parameterNamed(Name, *Form);
          Own && Own != Other && !Holds.refusal())
        Holds.requireNo(Uses.origins().related(*Own, *Other));
}

static SharedRepair restrictBuffers(const Loop &L, const KernelModel &Model,
                                    UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const FunctionDecl &Kernel = *Model.Kernel;
  Holds.require(!Model.IsFunction && !isInLibrary(Kernel) &&
                    !Code.codeVariesInPlace(Kernel.getSourceRange()),
                Kernel.getLocation(), "not all of the kernel was seen");
  Holds.requireNo(otherCallers(Kernel, Code));
  // nvcc then keeps what it has read across a barrier too.
  for (const Effect &E : Model.Effects)
    Holds.require(isAtomic(E.At, Model), innermostLocation(E.At),
                  "threads may exchange values here");

  llvm::SetVector<const ParmVarDecl *> Pointers;
  for (const Access &A : within(Model.Accesses, L)) {
    if (A.Target && (!A.isIn(Space::Global) || A.Target->Unaliased))
      continue;
    const ParmVarDecl *Own =
        A.Target ? parameterNamed(A.Target->Name, Kernel) : nullptr;
    if (Holds.require(Own, innermostLocation(A.At),
                      "this buffer is no parameter of the kernel"))
      Pointers.insert(Own);
  }
  std::vector<std::string> Names;
  for (const ParmVarDecl *Own : Pointers) {
    writtenPointee(*Own, Own->getLocation(), Code, Holds);
    Holds.require(Edits.text(Own->getSourceRange()).ends_with(Own->getName()),
                  Own->getLocation(), "it is not declared as a plain pointer");
    Holds.requireNo(Uses.mayChange(*Own, Kernel));
    requireOwnBuffer(Own->getName(), Kernel, Uses, Holds);
    Edits.insertBefore(Own->getLocation(), "__restrict__ ");
    Names.push_back("'" + Own->getNameAsString() + "'");
  }
  const std::string All = llvm::join(Names, ", ");
  Holds.assume("no two pointers of the kernel reach the same part of " + All);
  return Edits.finishKernel("declare " + All + " __restrict__");
}

SharedRepair restrictOr(const SharedRepair &ByHand, const Loop &L,
                        const KernelModel &Model, UseClassifier &Uses) {
  SharedRepair Short = restrictBuffers(L, Model, Uses);
  return !Short->Edits.empty() &&
                 (ByHand->Edits.empty() ||
                  ByHand->Edits.size() > 2 * Short->Edits.size())
             ? Short
             : ByHand;
}

} // namespace warplint
