#include "host/LaunchCall.h"
#include "ast/SourceQueries.h"
#include "host/HostCalls.h"

using namespace clang;

namespace warplint {

bool mayBeKernel(const Expr *E) {
  const QualType T = E->IgnoreParenCasts()->getType();
  return !T.isNull() && (T->isFunctionType() || T->isFunctionPointerType());
}

const RecordDecl *recordOf(QualType T) {
  return T.isNull()           ? nullptr
         : T->isPointerType() ? T->getPointeeType()->getAsRecordDecl()
                              : T->getAsRecordDecl();
}

bool isDim3(QualType T) {
  return recordOf(T) && recordOf(T)->getName() == "dim3";
}

SmallVector<Selector, 2> LaunchCall::Shape::pathTo(size_t Axis) const {
  SmallVector<Selector, 2> Path(Field != nullptr, {Field});
  for (const FieldDecl *Side :
       recordOf(Field ? Field->getType() : Whole->getType())->fields())
    if (Side->getFieldIndex() == Axis)
      Path.push_back({Side});
  return Path;
}

LaunchCall::LaunchCall(const CallExpr &Call) {
  const ArrayRef<const Expr *> Given(Call.getArgs(), Call.getNumArgs());
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call)) {
    Kernel = Call.getCallee();
    Arguments = Given;
    const ArrayRef<const Expr *> Config = chevronArguments(*Chevrons);
    findShapes(Config);
    if (Config.size() > 2)
      SharedBytes = {Config[2]};
    return;
  }
  findShapes(Given);
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !isLaunchCall(*Callee)) {
    Kernel = *llvm::find_if(Given, mayBeKernel);
    // A wrapper may take the block first.
    if (const size_t Second = llvm::find(Given, Block.Whole) - Given.begin();
        Callee && Second < Callee->getNumParams() &&
        Callee->getParamDecl(Second)->getName().contains_insensitive("grid"))
      std::swap(Grid, Block);
  } else if (Callee->getName() == "cudaLaunchKernelEx" && Given.size() >= 2) {
    Kernel = Given[1];
    Arguments = Given.drop_front(2);
  } else if (Block.Field ? Given.size() >= 3 : Given.size() >= 4) {
    Kernel = Given[Block.Field != nullptr];
    Addresses = Given[Block.Field ? 2 : 3];
    if (!Block.Field && Given.size() > 4)
      SharedBytes = {Given[4]};
  }
}

void LaunchCall::findShapes(ArrayRef<const Expr *> Given) {
  for (const Expr *E : Given)
    if (isDim3(E->getType()) && !Block.Whole)
      (Grid.Whole ? Block : Grid) = {E};
    else if (const RecordDecl *Config = recordOf(E->getType()))
      for (const FieldDecl *Field : Config->fields()) {
        if (isDim3(Field->getType()) && !Block.Whole)
          (Grid.Whole ? Block : Grid) = {E, Field};
        else if (Field->getName() == "dynamicSmemBytes")
          SharedBytes = {E, Field};
      }
}

} // namespace warplint
