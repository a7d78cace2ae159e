// Builds the model of one small kernel, with no toolkit.

#ifndef WARPLINT_TEST_UNIT_PARSEDKERNEL_H
#define WARPLINT_TEST_UNIT_PARSEDKERNEL_H

#include "interpret/TranslationUnit.h"
#include "nvcc/Unrolling.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"

namespace warplint {

/// The kernel has `in`, `out`, `keys` and `n`. `x` is the thread's index in its
/// block, and `t` in the grid.
class ParsedKernel {
public:
  explicit ParsedKernel(const std::string &Body,
                        std::vector<Launch> Launches = {})
      : AST(clang::tooling::buildASTFromCodeWithArgs(
            Prelude + Body + "}",
            {"--cuda-device-only", "-nocudainc", "-nocudalib", "-w"},
            "kernel.cu")),
        Source(AST->getASTContext(), Log, /*SystemHeaders=*/false) {
    const clang::FunctionDecl &Kernel = *Source.kernels().front().Function;
    Source.launchesOf(Kernel) = std::move(Launches);
    Model = llvm::cantFail(Source.buildModel(Kernel));
    analyseLoops(*Model);
  }

  bool compiles() const { return !AST->getDiagnostics().hasErrorOccurred(); }
  KernelModel &model() const { return *Model; }

private:
  static constexpr const char *Prelude = R"(
# 1 "toolkit.h" 3
#define __shared__ __attribute__((shared))
__attribute__((device)) float __nv_fmaxf(float, float), __nv_fmaf(float, float, float);
#define fmaxf __nv_fmaxf
#define fmaf __nv_fmaf
# 1 "kernel.cu"
__attribute__((device)) void unseen(float *);
__attribute__((global)) void k(const float *in, float *out, int *keys, int n) {
  const int x = __nvvm_read_ptx_sreg_tid_x();
  const int t = __nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + x;
)";

  const std::unique_ptr<clang::ASTUnit> AST;
  const ParseLog Log;
  TranslationUnit Source;
  std::unique_ptr<KernelModel> Model;
};

} // namespace warplint

#endif
