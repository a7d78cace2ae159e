#include "checks/shared-bank-conflict/SharedBudget.h"
#include "ast/Instantiations.h"
#include "engine/Wording.h"
#include "nvcc/NvccErrors.h"
#include "rewrite/FixedValues.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace warplint {

void SharedBudget::add(const KernelModel &Model) {
  const ASTContext &Context = Model.Kernel->getASTContext();
  const std::vector<const Object *> Shared = sharedVariables(Model);
  Kernel K{
      Model.Kernel, staticSharedBytes(Shared), {}, {}, Model.HasBrokenCode};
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
  for (const InlinedCall &F : Model.Calls)
    if (!Context.getSourceManager().isInSystemHeader(F.Function->getLocation()))
      K.Functions.insert(F.Function);
  Kernels.push_back(std::move(K));
}

/// How many times its size \p V may have in another build, if only its type of
/// number may differ. Otherwise 1.
static int64_t growthOf(const VarDecl &V, WrittenCode &Code) {
  TypeLoc Type = V.getTypeSourceInfo()->getTypeLoc();
  for (ArrayTypeLoc Array; (Array = Type.getAsAdjusted<ArrayTypeLoc>());
       Type = Array.getElementLoc())
    if (!Array.getSizeExpr() || !isSettled(*Array.getSizeExpr(), Code))
      return 1;
  return Type.getType()->isArithmeticType() && otherSize(V, Code)
             ? MaxAccessBytes /
                   Code.Context.getTypeSizeInChars(Type.getType()).getQuantity()
             : 1;
}

Proof SharedBudget::sizeIsCertain(const Kernel &K, WrittenCode &Code) {
  Proof Certain;
  Certain.require(!K.HasBrokenCode, K.Function->getLocation(),
                  "some of this kernel does not compile");
  for (const VarDecl *V : K.Variables) {
    Certain.require(!V->hasExternalStorage(), V->getLocation(),
                    "dynamic shared memory may need the room");
    if (growthOf(*V, Code) == 1)
      Certain.requireNo(otherSize(*V, Code));
    if (const auto *Owner = dyn_cast<FunctionDecl>(V->getDeclContext());
        Owner &&
        Code.dependentRanges(writtenForm(*Owner)).contains(V->getLocation())) {
      Certain.requireNo(otherCallers(*Owner, Code));
      Certain.requireNo(otherCallers(*K.Function, Code));
    }
  }
  for (const FunctionDecl *Function : K.Functions)
    if (const Stmt *Body = Function->getBody();
        Body && Code.hasDirective(*Body)) {
      const auto Declared = Code.mentions("__shared__", *Body);
      Certain.require(Declared && llvm::all_of(*Declared,
                                               [&](SourceLocation At) {
                                                 return Code.inOneBranch(
                                                     At, Body->getBeginLoc());
                                               }),
                      Function->getLocation(),
                      "macros decide how much shared memory this function has");
    }
  return Certain;
}

MaybeObstacle SharedBudget::take(SourceLocation Tile, int64_t Elements,
                                 WrittenCode &Code) {
  for (const auto &[I, Column] : Columns[Tile]) {
    int64_t Growth = 1;
    for (const VarDecl *V : Kernels[I].Variables)
      Growth = std::max(Growth, growthOf(*V, Code));
    if (Proof Fits = sizeIsCertain(Kernels[I], Code);
        !Fits.require((Kernels[I].Bytes + Column * Elements) * Growth <=
                          MaxStaticSharedBytes,
                      Kernels[I].Function->getLocation(),
                      "this kernel has no shared memory to spare"))
      return Fits.refusal();
  }
  for (const auto &[I, Column] : Columns[Tile])
    Kernels[I].Bytes += Column * Elements;
  return std::nullopt;
}

} // namespace warplint
