#include "checks/parameter-copy/GridConstant.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"
#include "nvcc/ParameterCopies.h"

namespace warplint {
namespace {

/// An instantiation's parameters stand at the template's last declaration,
/// which may differ from unit to unit.
clang::SourceLocation placeInDefinition(const clang::ParmVarDecl &Parameter,
                                        const clang::FunctionDecl &Kernel) {
  const clang::FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  return declaredAt(
      Pattern && Pattern->getNumParams() == Kernel.getNumParams()
          ? *Pattern->getParamDecl(Parameter.getFunctionScopeIndex())
          : Parameter);
}

class ParameterCopyCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const ParameterCopy &Copy : parameterCopiesOf(Model)) {
      const auto &Parameter =
          *clang::cast<clang::ParmVarDecl>(Copy.Storage->Variable);
      Warning W;
      W.Subject = Parameter.getNameAsString();
      W.Location = declaredAt(Parameter);
      W.Identity = placeInDefinition(Parameter, *Model.Kernel);
      for (const Point &P : Copy.Sites)
        W.Sites.push_back(innermostLocation(P));
      W.Size["bytes"] = Copy.Storage->Whole.Bytes;
      W.Message = formatv(
          "every thread copies the {0} of parameter '{1}' to local memory",
          counted(Copy.Storage->Whole.Bytes, "byte"), W.Subject);
      W.note(W.Sites.front(),
             Copy.Escaped ? "its address is passed to '" +
                                Copy.Escaped->Callee->getNameAsString() +
                                "', which is not inlined"
                          : "this index is not known until run time");
      Remedy Change{Remedy::Kind::GridConstant};
      Change.Arrays = {Copy.Storage};
      if (Copy.Written) {
        W.advise(innermostLocation(Copy.Written->At),
                 "this writes to it; change a local variable instead, and "
                 "declare it '__grid_constant__ const'",
                 Change);
      } else {
        W.advise(
            W.Location,
            "declare it '__grid_constant__ const', and it is read where it is",
            Change);
        W.Repair = markGridConstant(Parameter, uses());
      }
      report(std::move(W));
    }
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(ParameterCopyCheck)

} // namespace warplint
