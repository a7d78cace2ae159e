#include "interpret/Builtins.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {
namespace {

using Kind = Builtin::Kind;

/// Names are separated by spaces; a final '*' matches any ending.
struct Row {
  llvm::StringLiteral Names;
  Builtin Meaning;
};

constexpr Builtin math(Arithmetic Does) {
  return {Kind::Math, {}, sizeOf(Does), Does};
}

// The first match wins. Most of the toolkit is not listed: its functions are
// inlined until they reach one of these, or inline PTX.
constexpr Row Functions[] = {
    {"__nv_min __nv_umin __nv_llmin __nv_ullmin", {Kind::Integer, Op::Min}},
    {"__nv_max __nv_umax __nv_llmax __nv_ullmax", {Kind::Integer, Op::Max}},
    {"__nv_mul24 __nv_umul24", {Kind::Integer, Op::Mul}},
    {"__nv_mulhi __nv_umulhi", {Kind::MulHigh, {}, 32}},
    {"__nv_mul64hi __nv_umul64hi", {Kind::MulHigh, {}, 64}},
    {"__nv_sqrt*", math(Arithmetic::Root)},
    {"__nv_fast_* __nv_rsqrt* __tanhf", math(Arithmetic::Approximate)},
    {"__nv_sinh* __nv_cosh* __nv_tanh* __nv_sinpi* __nv_cospi* __nv_log* "
     "__nv_erf* __nv_asin* __nv_acos* __nv_atan* __nv_cbrt* __nv_hypot*",
     math(Arithmetic::Log)},
    {"__nv_exp*", math(Arithmetic::Exp)},
    {"__nv_pow* __nv_fmod* __nv_remainder*", math(Arithmetic::Pow)},
    {"__nv_sin* __nv_cos* __nv_tan* __nv_lgamma* __nv_tgamma*",
     math(Arithmetic::Sin)},
    {"__nv_fma __nv_fmaf*", {Kind::Math, Op::Add, 2}},
    {"__nv_fadd_r* __nv_dadd_r*", {Kind::Math, Op::Add, 1}},
    {"__nv_fmin __nv_fminf", {Kind::Math, Op::Min, 1}},
    {"__nv_fmax __nv_fmaxf", {Kind::Math, Op::Max, 1}},
    // Their string keeps Clang from calling them const.
    {"nan nanf __builtin_nan*", {Kind::Math, {}, 1}},
    {"__builtin_assume_aligned", {Kind::Aligned}},
    {"__builtin_expect __builtin_launder "
     "__builtin_addressof __cvta_* __nv_cvta_* __nvvm_get_smem_pointer",
     {Kind::Identity}},
    {"__builtin_assume __builtin_unreachable __builtin_is_constant_evaluated",
     {Kind::Hint}},
    {"__ldg __ldca __ldcg __ldcs __ldcv __ldlu", {Kind::Load}},
    {"__stwb __stcg __stcs __stwt", {Kind::Store}},
    {"atomicAdd* atomicSub* atomicExch* atomicMin* atomicMax* atomicInc* "
     "atomicDec* atomicCAS* atomicAnd* atomicOr* atomicXor* "
     "__nv_atomic_fetch_* __nv_atomic_add __nv_atomic_sub __nv_atomic_and "
     "__nv_atomic_or "
     "__nv_atomic_xor __nv_atomic_min __nv_atomic_max __nv_atomic_exchange_n",
     {Kind::Atomic}},
    {"tex1D* tex2D* tex3D* texCubemap* surf1Dread surf2Dread surf3Dread "
     "surf1DLayeredread surf2DLayeredread surfCubemapread "
     "surfCubemapLayeredread",
     {Kind::Texture}},
    {"memcpy __builtin_memcpy __builtin_memmove", {Kind::Copy}},
    {"memset __builtin_memset", {Kind::Fill}},
    {"__pipeline_memcpy_async memcpy_async", {Kind::AsyncCopy}},
    {"load_matrix_sync", {Kind::Fragment, {}, 0}},
    {"store_matrix_sync", {Kind::Fragment, {}, 1}},
    {"__syncthreads __syncwarp __threadfence* __nvvm_bar_sync "
     "__nvvm_barrier_sync* __nvvm_bar_warp_sync",
     {Kind::Barrier}},
    {"clock clock64", {Kind::Clock}},
    {"__shfl_sync", {Kind::Broadcast}},
    {"__ballot* __all_sync __any_sync __activemask __syncthreads_*",
     {Kind::Vote}},
    {"__shfl* __match_* __reduce_* __nanosleep", {Kind::Exchange}},
};

constexpr Row Registers[] = {
    {"tid*", {Kind::Register, Op::ThreadIdx}},
    {"ntid*", {Kind::Register, Op::BlockDim}},
    {"ctaid*", {Kind::Register, Op::BlockIdx}},
    {"nctaid*", {Kind::Register, Op::GridDim}},
    {"laneid", {Kind::Register, Op::LaneId}},
    {"clock* globaltimer*", {Kind::Clock}},
};

Builtin lookUp(llvm::ArrayRef<Row> Table, StringRef Name) {
  for (const Row &R : Table)
    for (StringRef Pattern : llvm::split(R.Names, ' '))
      if (Pattern.consume_back("*") ? Name.starts_with(Pattern)
                                    : Name == Pattern)
        return R.Meaning;
  return {};
}

} // namespace

Builtin classifyRegister(StringRef Name) {
  Builtin Result = lookUp(Registers, Name);
  if (Result.Is == Kind::Register && Result.Operator != Op::LaneId) {
    Result.Number = Name.back() - 'x';
    if (Result.Number > 2)
      return {};
  }
  return Result;
}

Builtin classifyBuiltin(const FunctionDecl &Function) {
  if (!Function.getIdentifier() || isa<CXXMethodDecl>(Function))
    return {};
  StringRef Name = Function.getName();
  if (Name == "keep" && Function.getQualifiedNameAsString() == "warplint::keep")
    return {Kind::Exchange};

  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  if (!Function.getBuiltinID() &&
      !Sources.isInSystemHeader(Function.getLocation()))
    return {};
  // Clang gives std::move and its kin no body.
  if (Function.getBuiltinID() && Function.isInStdNamespace() &&
      Function.getNumParams() == 1 &&
      Function.getParamDecl(0)->getType()->isReferenceType())
    return {Kind::Identity};
  // Their bodies choose among ways to exchange values, by tests of every kind.
  if (llvm::is_contained({"reduce", "inclusive_scan", "exclusive_scan"},
                         Name) &&
      StringRef(Function.getQualifiedNameAsString())
          .starts_with("cooperative_groups::"))
    return {Kind::Exchange};
  if (Name.consume_front("__nvvm_read_ptx_sreg_"))
    return classifyRegister(Name);
  if (const Builtin Known = lookUp(Functions, Name); Known.Is != Kind::None)
    return Known;

  const bool Intrinsic = !Function.hasBody() && !Name.starts_with("__nvvm_");
  const bool LibDevice =
      Name.starts_with("__nv_") && !Name.starts_with("__nv_atomic") &&
      Sources.getFilename(Function.getLocation()).contains("libdevice");
  if (Intrinsic && (LibDevice || Function.hasAttr<ConstAttr>()))
    return {Kind::Math, {}, 1};
  return {};
}

} // namespace warplint
