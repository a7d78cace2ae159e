#include "engine/Outlining.h"
#include "ast/Instantiations.h"
#include "engine/Recorded.h"
#include "host/LaunchFormulas.h"
#include "interpret/Parameters.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"

namespace warplint {

static std::string obstacleIn(const KernelModel &Model) {
  for (const ExternalCall &Call : Model.ExternalCalls)
    if (!Call.Callee)
      return "it calls a function through a pointer";
  for (const Access &A : Model.Accesses)
    if (A.isLoad() && A.Volatile && A.At.InLoop && A.isIn(Space::Global) &&
        A.Data) {
      bool Waits = false;
      walk(A.At.InLoop->Continues, [&](const Value *V) {
        Waits |= V == A.Data || V->is(Op::Opaque);
        return !Waits;
      });
      if (Waits)
        return "it waits on volatile memory, which another kernel may write";
    }
  return "";
}

void outlineKernel(const KernelModel &Model, Locator &Places, Outline &Into) {
  Parameters Own = parametersOf(Model);
  Signature &Made = Into.Kernels.emplace_back();
  Made.Name = comparableName(mangledName(*Model.Kernel));
  Made.At = Places.locate(writtenForm(*Model.Kernel).getLocation());
  Made.Parameters = std::move(Own.All);
  Made.Written = writtenSides(Model);
  llvm::append_range(Made.IntegerNames, llvm::make_first_range(Own.Integers));
  llvm::append_range(Made.Integers, llvm::make_second_range(Own.Integers));
  Made.Pointers = std::move(Own.Pointers);
  llvm::DenseSet<const clang::FunctionDecl *> Seen;
  for (const InlinedCall &Call : Model.Calls)
    if (!Call.InLibrary && Seen.insert(Call.Function).second)
      Made.Functions.push_back(plainName(*Call.Function));
  Made.Obstacle = obstacleIn(Model);
}

void outlineHost(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                 Locator &Places, Outline &Into) {
  for (const clang::FunctionDecl *Function : Functions) {
    // A lambda is a part of its function.
    if (clang::isLambdaCallOperator(Function))
      continue;
    HostParts Parts = partHostFunction(*Function);
    llvm::append_range(Into.Launches, Parts.Launches);
    Into.HostCode.push_back(
        {Places.locate(Function->getLocation()),
         Function->getNameAsString() + " " + llvm::utohexstr(Parts.Rest)});
  }
}

} // namespace warplint
