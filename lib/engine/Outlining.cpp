#include "engine/Outlining.h"
#include "ast/Instantiations.h"
#include "engine/Recorded.h"
#include "host/LaunchFormulas.h"
#include "interpret/Parameters.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"

namespace warplint {

/// Whether the loop of \p A goes on until another thread writes what \p A
/// reads. A CAS loop and a queue of work end by themselves.
static bool isSpinWait(const Access &A, const KernelModel &Model) {
  const Loop *L = A.At.InLoop;
  const bool IsAtomic = A.Kind == AccessKind::Atomic;
  if (!L || (A.Target && !A.isIn(Space::Global)) ||
      !(IsAtomic ? within(Model.Accesses, *L).size() == 1
                 : A.isLoad() && A.Volatile))
    return false;
  bool Reads = false, Carries = false;
  walk(L->Continues, [&](const Value *V) {
    Reads |= V == A.Data || V->is(Op::Opaque);
    Carries |= V->is(Op::Phi) && V->InLoop == L;
    return true;
  });
  return Reads && !(IsAtomic && Carries);
}

/// As `grid.sync()` and CUB's scans do.
static bool waitsForOwnGrid(const Point &At) {
  const std::string Name = At.In->Function->getQualifiedNameAsString();
  return At.In->InLibrary &&
         llvm::is_contained({"cooperative_groups", "cub"},
                            llvm::StringRef(Name).split("::").first);
}

static std::string obstacleIn(const KernelModel &Model) {
  for (const ExternalCall &Call : Model.ExternalCalls)
    if (!Call.Callee)
      return "it calls a function through a pointer";
  for (const Access &A : Model.Accesses)
    if (isSpinWait(A, Model) && !waitsForOwnGrid(A.At))
      return "it waits on memory that another kernel may have to write";
  return "";
}

void outlineKernel(const KernelModel &Model, Locator &Places, Outline &Into) {
  Parameters Own = parametersOf(Model);
  Signature &Made = Into.Kernels.emplace_back();
  Made.Name = comparableName(mangledName(*Model.Kernel));
  Made.At = Places.locate(writtenForm(*Model.Kernel).getLocation());
  Made.Parameters = Own.All;
  Made.Written = writtenLaunches(Model, Own);
  Made.StoresIndirectly = Own.StoresIndirectly;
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
