#include "nvcc/NvccErrors.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace warplint {

std::vector<const Object *> sharedVariables(const KernelModel &Model) {
  std::vector<const Object *> Result;
  llvm::DenseSet<const VarDecl *> Seen;
  for (const Object &O : Model.Objects)
    if (O.In == Space::Shared && O.Variable && Seen.insert(O.Variable).second)
      Result.push_back(&O);
  return Result;
}

int64_t staticSharedBytes(ArrayRef<const Object *> Variables) {
  int64_t Bytes = 0;
  for (const Object *O : Variables)
    if (!O->Variable->hasExternalStorage())
      Bytes +=
          O->Whole.Bytes +
          O->Variable->getASTContext().getDeclAlign(O->Variable).getQuantity() -
          1;
  return Bytes;
}

static unsigned gridConstants(const FunctionDecl &Declaration) {
  return llvm::count_if(Declaration.parameters(), [](const ParmVarDecl *P) {
    const auto *Mark = P->getAttr<CUDAGridConstantAttr>();
    return Mark && !Mark->isInherited();
  });
}

/// All declarations of a kernel must have the same `__grid_constant__`s.
static unsigned gridConstantMismatches(const FunctionDecl &Kernel) {
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  const FunctionDecl &Written =
      Template ? *Template->getTemplatedDecl() : Kernel;
  const unsigned Marked = gridConstants(Written);
  const bool Explicit = Template && Kernel.getTemplateSpecializationKind() !=
                                        TSK_ImplicitInstantiation;
  return (Explicit ? Marked : 0) +
         llvm::count_if(Written.redecls(), [&](const FunctionDecl *Other) {
           return gridConstants(*Other) != Marked;
         });
}

unsigned countNvccErrors(const KernelModel &Model) {
  const int64_t Excess =
      staticSharedBytes(sharedVariables(Model)) - MaxStaticSharedBytes;
  return std::clamp<int64_t>(Excess, 0, MaxStaticSharedBytes) +
         gridConstantMismatches(*Model.Kernel);
}

} // namespace warplint
