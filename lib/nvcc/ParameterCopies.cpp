#include "nvcc/ParameterCopies.h"
#include "target/Nvcc.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

static bool isNeeded(const ParameterCopy &Copy, const KernelModel &Model) {
  if (!Copy.Escaped)
    return Copy.Written || Copy.Storage->Whole.Bytes <= MaxCopiedParameterBytes;
  // A callee that reads fixed fields is given those instead of the address.
  const FunctionDecl *Callee = Copy.Escaped->Callee;
  return Callee && (!Callee->hasBody() ||
                    llvm::any_of(Model.Accesses, [&](const Access &A) {
                      return A.Target == Copy.Storage && A.At.In->Caller &&
                             Model.variation(A.Address) != Variation::Constant;
                    }));
}

static std::vector<ParameterCopy>
findParameterCopies(const KernelModel &Model) {
  if (Model.Machine && !Model.Machine->FrameBytes)
    return {};
  auto IsByValue = [](const Object &O) {
    return O.Scope && !O.Scope->Caller && isa<ParmVarDecl>(O.Variable) &&
           !O.Variable->hasAttr<CUDAGridConstantAttr>();
  };
  std::vector<ParameterCopy> Result;
  for (const LocalArray &Placed : placeArrays(Model, IsByValue)) {
    if (Placed.InDoubt || Placed.Why >= LocalArray::Cause::Spill)
      continue;
    const auto Write =
        llvm::find_if(Model.Assignments, [&](const Assignment &A) {
          return A.Target == Placed.Storage;
        });
    ParameterCopy Copy{Placed,
                       Write == Model.Assignments.end() ? nullptr : &*Write};
    if (isNeeded(Copy, Model))
      Result.push_back(std::move(Copy));
  }
  return Result;
}

const std::vector<ParameterCopy> &parameterCopiesOf(const KernelModel &Model) {
  return Model.analysis<findParameterCopies>();
}

} // namespace warplint
