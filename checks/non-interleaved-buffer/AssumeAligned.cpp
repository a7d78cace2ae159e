#include "checks/non-interleaved-buffer/AssumeAligned.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "rewrite/Editor.h"
#include "rewrite/OtherBuilds.h"
#include "warp/AlignedRuns.h"
#include "warp/Strides.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

/// Proves that nvcc will then join some of the accesses like \p A.
static void requireVectors(const Access &A, const KernelModel &Model,
                           Proof &Holds) {
  const Value *Start = nullptr;
  walk(A.Address, [&](const Value *V) {
    if (V->is(Op::Argument) && V->Base == A.Address->Base)
      Start = V;
    return !Start;
  });
  const Point *Break = nullptr;
  for (const StridedAccess &S : stridesOf(Model))
    if (const Access &Own = *S.MemOp;
        Start && Own.Target == A.Target && Own.Kind == A.Kind) {
      const AlignedRun Run = alignedRun(Own, *Start, MaxAccessBytes, Model);
      if (Run.Width > std::max(S.width(), BankBytes))
        return;
      Break = Break ? Break : Run.Break;
    }
  Holds.require(false, innermostLocation(Break ? *Break : A.At),
                Break ? "nvcc makes no vector across this, which branches, "
                        "has inline PTX or may alias"
                      : "nvcc would not make a vector of this by itself");
}

SharedRepair assumeAligned(const Access &A, const KernelModel &Model,
                           UseClassifier &Uses) {
  const std::string &Name = A.Target->Name;
  const std::string Description = "tell nvcc that '" + Name + "' is aligned",
                    Bytes = llvm::itostr(MaxAccessBytes);
  WrittenCode &Code = Uses.Code;
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const FunctionDecl &Kernel = *Model.Kernel;
  const ParmVarDecl *Pointer = parameterNamed(Name, Kernel);
  const auto *Body = dyn_cast<CompoundStmt>(writtenForm(Kernel).getBody());
  if (!Holds.require(Pointer && !Pointer->getType().isConstQualified() &&
                         Body && !Model.IsFunction,
                     Pointer ? Pointer->getLocation() : Kernel.getLocation(),
                     "the buffer is no parameter of the kernel that can be "
                     "assigned to"))
    return Edits.finish(Description);
  requireVectors(A, Model, Holds);
  const Stmt &First = *Body->body_front();
  Holds.require(Code.inOneBranch(Pointer->getLocation(), First.getBeginLoc()),
                First.getBeginLoc(),
                "this is under another #if than the buffer");
  Holds.requireNo(otherCallers(Kernel, Code));
  for (const FunctionDecl *Form : formsOf(Kernel))
    if (const ParmVarDecl *Own = parameterNamed(Name, *Form);
        Own && !Holds.refusal())
      Holds.requireNo(Uses.origins().misaligned(*Own, MaxAccessBytes));
  const QualType Pointee =
      writtenPointee(*Pointer, First.getBeginLoc(), Code, Holds);
  if (!Holds.refusal())
    Edits.addLinesBefore(
        First,
        {llvm::formatv(
            "{0} = static_cast<{1} *>(__builtin_assume_aligned({0}, {2}));",
            Name, Pointee.getAsString(Code.Context.getPrintingPolicy()),
            Bytes)});
  Holds.assume("'" + Name + "' starts at a multiple of " + Bytes +
               " bytes, as an allocation does");
  return Edits.finish(Description);
}

} // namespace warplint
