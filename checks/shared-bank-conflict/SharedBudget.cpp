#include "checks/shared-bank-conflict/SharedBudget.h"
#include "checks/common/NvccErrors.h"
#include "checks/common/Wording.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

void SharedBudget::add(const KernelModel &Model) {
  const ASTContext &Context = Model.Kernel->getASTContext();
  const std::vector<const Object *> Shared = sharedVariables(Model);
  Kernel K{staticSharedBytes(Shared), {}, {}, Model.HasBrokenCode};
  bool HasTile = false;
  for (const Object *O : Shared) {
    K.Variables.push_back(O->Variable);
    int64_t Row = 0, Rank = 0;
    for (const auto *Type =
             Context.getAsConstantArrayType(O->Variable->getType());
         Type; Type = Context.getAsConstantArrayType(Type->getElementType())) {
      Row = Type->getSExtSize();
      ++Rank;
    }
    if (Rank > 1 && Row) {
      Columns[declaredAt(*O->Variable)][Kernels.size()] += O->Whole.Bytes / Row;
      HasTile = true;
    }
  }
  if (!HasTile)
    return;
  for (const Frame &F : Model.Frames)
    if (!Context.getSourceManager().isInSystemHeader(F.Function->getLocation()))
      K.Functions.insert(F.Function);
  Kernels.push_back(std::move(K));
}

bool SharedBudget::sizeIsCertain(const Kernel &K, WrittenCode &Code) {
  // Dynamic shared memory counts against the same limit, at the launch.
  if (K.HasBrokenCode || llvm::any_of(K.Variables, [&](const VarDecl *V) {
        return V->hasExternalStorage() ||
               Code.meaningVaries(V->getSourceRange());
      }))
    return false;
  return llvm::all_of(K.Functions, [&](const FunctionDecl *Function) {
    const Stmt *Body = Function->getBody();
    if (!Body || !Code.hasDirective(*Body))
      return true;
    const auto Declared = Code.mentions("__shared__", *Body);
    return Declared && llvm::all_of(*Declared, [&](SourceLocation At) {
             return Code.inOneBranch(At, Body->getBeginLoc());
           });
  });
}

bool SharedBudget::take(SourceLocation Tile, int64_t Elements,
                        WrittenCode &Code) {
  for (const auto &[I, Column] : Columns[Tile])
    if (Kernels[I].Bytes + Column * Elements > MaxStaticSharedBytes ||
        !sizeIsCertain(Kernels[I], Code))
      return false;
  for (const auto &[I, Column] : Columns[Tile])
    Kernels[I].Bytes += Column * Elements;
  return true;
}

} // namespace warplint
