#include "flags/AllowedFlags.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace warplint {
namespace {

/// The `-f` options that set a macro, or change what is accepted. Each may have
/// "no-" before it.
constexpr llvm::StringLiteral LanguageFeatures =
    "PIC PIE pic pie access-control aligned-allocation aligned-new= asm "
    "blocks bracket-depth= builtin builtin- char8_t constexpr-depth= "
    "constexpr-steps= coroutines cuda-flush-denormals-to-zero cuda-short-ptr "
    "cxx-exceptions declspec delayed-template-parsing dollars-in-identifiers "
    "error-limit= exceptions experimental-library fast-math finite-math-only "
    "freestanding gnu-keywords gnu89-inline gnuc-version= "
    "gpu-approx-transcendentals gpu-default-stream= gpu-defer-diag "
    "gpu-flush-denormals-to-zero gpu-rdc math-errno ms-compatibility "
    "ms-extensions offload-implicit-host-device-templates openmp openmp-simd "
    "openmp-version= operator-names pack-struct pack-struct= permissive rtti "
    "short-enums short-wchar signed-char sized-deallocation spell-checking "
    "syntax-only template-depth= unsigned-char wrapv";

/// From `ptxas --help`, those that name no file.
constexpr llvm::StringLiteral PtxasOptions =
    "O O0 O1 O2 O3 O4 Ofast-compile Ofc Werror allow-expensive-optimizations "
    "def-load-cache def-store-cache disable-optimizer-constants "
    "disable-optimizer-consts disable-warnings dlcm dont-merge-basicblocks "
    "dscm flcm fmad force-load-cache force-store-cache fscm "
    "generate-line-info lineinfo maxntid maxrregcount minnctapersm no-bb-merge "
    "opt-fp-atomics opt-level optimize-float-atomics regUsageLevel "
    "register-usage-level split-compile v verbose w warning-as-error";

bool namesMacro(StringRef Flag) {
  return Flag.size() > 2 && (Flag.starts_with("-D") || Flag.starts_with("-U"));
}

bool isAllowed(const opt::Arg &A) {
  using namespace clang::options;
  const opt::Option Kind = A.getOption();
  const auto Values = to_vector_of<StringRef>(A.getValues());
  switch (Kind.getID()) {
  case OPT_D:
  case OPT_U:
  case OPT_I:
  case OPT_isystem:
  case OPT_isystem_after:
  case OPT_cxx_isystem:
  case OPT_stdlibxx_isystem:
  case OPT_iquote:
  case OPT_idirafter:
  case OPT_iprefix:
  case OPT_iwithprefix:
  case OPT_iwithprefixbefore:
  case OPT_include:
  case OPT_imacros:
  case OPT_isysroot:
  case OPT__sysroot_EQ:
  case OPT_system_header_prefix:
  case OPT_no_system_header_prefix:
  case OPT_resource_dir:
  case OPT_gcc_toolchain:
  case OPT_gcc_install_dir_EQ:
  case OPT_cuda_path_EQ:
  case OPT_nostdinc:
  case OPT_nostdincxx:
  case OPT_nostdlibinc:
  case OPT_nobuiltininc:
  case OPT_no_offload_inc:
  case OPT_no_offloadlib:
  case OPT_no_default_config:
  case OPT_cuda_path_ignore_env:
  case OPT_no_cuda_version_check:
  case OPT_offload_device_only:
  case OPT_std_EQ:
  case OPT_stdlib_EQ:
  case OPT_ansi:
  case OPT_target:
  case OPT_m32:
  case OPT_m64:
  case OPT_march_EQ:
  case OPT_pthread:
  case OPT_fopenmp_EQ:
  case OPT_w:
  case OPT_pedantic:
  case OPT_x:
    // Clang looks for --driver-mode in the values of other options too.
    return none_of(Values, [](StringRef V) { return V.starts_with("-"); });
  case OPT_driver_mode:
    return Values[0] == "g++" || Values[0] == "gcc";
  case OPT_offload_arch_EQ:
    // For "native", it runs a program.
    return all_of(Values, [](StringRef Name) {
      return clang::StringToOffloadArch(Name) != clang::OffloadArch::UNKNOWN;
    });
  case OPT_Wp_COMMA:
  case OPT_Xpreprocessor:
  case OPT_Xarch_device:
  case OPT_Xarch_host:
    return all_of(Values, namesMacro);
  case OPT_Xclang:
    return Values[0].starts_with("-target-sdk-version=");
  default:
    if (Kind.matches(OPT_W_Group) || Kind.matches(OPT_O_Group) ||
        Kind.matches(OPT_m_x86_Features_Group))
      return true;
    StringRef Name = Kind.getName();
    if (!Name.consume_front("f"))
      return false;
    Name.consume_front("no-");
    return is_contained(split(LanguageFeatures, ' '), Name);
  }
}

} // namespace

SortedFlags sortClangFlags(ArrayRef<std::string> Flags) {
  const auto Words =
      to_vector(map_range(Flags, std::mem_fn(&std::string::c_str)));
  const opt::InputArgList All(Words.begin(), Words.end());
  SortedFlags Result;
  for (unsigned Next = 0; Next < Flags.size();) {
    const ArrayRef<std::string> Rest = Flags.drop_front(Next);
    // This is how CMake forces in the header that it precompiles.
    if (Rest.size() > 3 && Rest[0] == "-Xclang" && Rest[1] == "-include" &&
        Rest[2] == "-Xclang" && !StringRef(Rest[3]).starts_with("-")) {
      append_values(Result.Allowed, Rest[1], Rest[3]);
      Next += 4;
      continue;
    }
    const unsigned First = Next;
    const std::unique_ptr<opt::Arg> A = clang::getDriverOptTable().ParseOneArg(
        All, Next, opt::Visibility(clang::options::ClangOption));
    const ArrayRef<std::string> Own = Rest.take_front(Next - First);
    if (!A || !isAllowed(*A))
      Result.Dropped.push_back(join(Own, " "));
    // For some targets, Clang would run a program to learn this.
    else if (Own.front() == "-march=native")
      Result.Allowed.push_back(("-march=" + sys::getHostCPUName()).str());
    else
      append_range(Result.Allowed, Own);
  }
  return Result;
}

bool arePtxasFlagsAllowed(StringRef Flags) {
  static const Regex Word("^(--?([A-Za-z0-9-]+)=?)?[A-Za-z0-9]*$");
  SmallVector<StringRef> Words, Parts;
  SplitString(Flags, Words, ", ");
  return all_of(Words, [&](StringRef Text) {
    return Word.match(Text, &Parts) &&
           (Parts[2].empty() || Parts[2].starts_with("warn-") ||
            Parts[2].starts_with("suppress-") ||
            is_contained(split(PtxasOptions, ' '), Parts[2]));
  });
}

} // namespace warplint
