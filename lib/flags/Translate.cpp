#include "flags/Translate.h"
#include "Config.h"
#include "flags/AllowedFlags.h"
#include "flags/HostLibrary.h"
#include "support/Paths.h"
#include "target/Gpu.h"
#include "target/Nvcc.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {
namespace {

/// Clang's driver library leaves `@file` to its caller.
Error expandResponseFiles(Arguments &Flags, StringRef Directory) {
  BumpPtrAllocator Arena;
  auto Words = to_vector(map_range(Flags, std::mem_fn(&std::string::c_str)));
  if (Error Failure = cl::ExpansionContext(Arena, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(Directory)
                          .expandResponseFiles(Words))
    return Failure;
  Flags = Arguments(Words.begin(), Words.end());
  return Error::success();
}

constexpr llvm::StringLiteral ArchitectureFlag = "--cuda-gpu-arch=";

/// Records what is built besides \p Newest, which a fix must suit too.
void addOlderArchitectures(Arguments Names, StringRef Newest, Translation &To) {
  if (is_contained(Names, "all") || is_contained(Names, "all-major"))
    Names.emplace_back(To.Cuda.Major >= 13 ? "sm_75" : "sm_50");
  unsigned Oldest = MinGridConstantArchitecture;
  for (const std::string &Name : Names) {
    const std::string Own = cantFail(newestArchitecture({Name}, To.Cuda));
    if (Own == Newest || is_contained(To.OlderArchitectures, Own))
      continue;
    To.OlderArchitectures.push_back(Own);
    if (unsigned Number = 0; to_integer(Own.substr(3), Number))
      Oldest = std::min(Oldest, Number);
  }
  if (Oldest < MinGridConstantArchitecture)
    To.Flags.push_back(formatv("-D{0}={1}0", OldestArchitectureMacro, Oldest));
}

bool clangKnows(const std::string &Architecture) {
  return clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Architecture));
}

/// What nvcc defines by itself. nvcc_dialect.h adds the rest.
Arguments nvccMacros(const Toolkit &Cuda, StringRef Architecture,
                     const Arguments &Named) {
  const StringRef Number = Architecture.drop_front(3).rtrim('a');
  Arguments Macros = {formatv("-D__CUDACC_VER_MAJOR__={0}", Cuda.Major),
                      formatv("-D__CUDACC_VER_MINOR__={0}", Cuda.Minor),
                      "-D__CUDACC_VER_BUILD__=0",
                      formatv("-D__CUDA_API_VER_MAJOR__={0}", Cuda.Major),
                      formatv("-D__CUDA_API_VER_MINOR__={0}", Cuda.Minor),
                      "-DCUDA_DOUBLE_MATH_FUNCTIONS",
                      formatv("-D__CUDA_ARCH_LIST__={0}0", Number)};
  if (std::pair(Cuda.Major, Cuda.Minor) >= std::pair(12U, 8U))
    Macros.emplace_back("-D__CUDACC_DEVICE_ATOMIC_BUILTINS__=1");
  if (Cuda.Major == 12 && Cuda.Minor < 9)
    return Macros;
  const bool Specific = Architecture.ends_with("a");
  if (Specific)
    Macros.push_back(formatv("-D__CUDA_ARCH_SPECIFIC__={0}0", Number));
  if (Specific || any_of(Named, [&](StringRef Name) {
        return Name.split('_').second == (Number + "f").str();
      }))
    Macros.push_back(formatv("-D__CUDA_ARCH_FAMILY_SPECIFIC__={0}0", Number));
  return Macros;
}

/// Clang's own search for a toolkit wants its binaries too, and knows neither
/// every layout nor CUDA 13's include/cccl. So it is switched off and replaced.
Arguments toolkitFlags(const Toolkit &Cuda) {
  // Without a version, Clang looks for CUDA 9's way to launch a kernel.
  Arguments Flags = {"-nocudainc", "-nocudalib", "-Xclang",
                     "-target-sdk-version=12.0"};
  if (!Cuda) {
    append_values(Flags, "-D__WARPLINT_NO_TOOLKIT__",
                  "-isystem" + dataPath("include/no-toolkit"));
  } else {
    for (const std::string &Part : Cuda.Parts)
      Flags.push_back("-isystem" + Part);
    // Moving /usr/include forward would break the C++ library's #include_next.
    if (Cuda.Include != "/usr/include")
      Flags.push_back("-isystem" + Cuda.Include);
  }
  Flags.push_back("-idirafter" + dataPath("include"));
  return Flags;
}

/// Those of a Clang command that bear on the parse, but for its choice of pass.
Arguments passThrough(const Arguments &Flags) {
  static const Regex Pass(
      "^--((cuda-gpu|offload)-arch=|(cuda|offload)-device-only)");
  Arguments Kept = sortClangFlags(Flags).Allowed;
  erase_if(Kept, [](StringRef Flag) { return Pass.match(Flag); });
  return Kept;
}

Arguments nvccCommand(const Compiler &C, const NvccFlags &Given,
                      StringRef Architecture, StringRef Directory) {
  // A wrapper may want other options, so only nvcc itself is run.
  const bool Named = C.Is == Family::Nvcc && StringRef(C.Path).contains('/');
  Arguments Line = {Named ? absolutePath(C.Path, Directory) : "nvcc",
                    "-arch=" + Architecture.str()};
  append_range(Line, Given.Codegen);
  if (const StringRef Host = Given.HostCompiler; !Host.empty())
    Line.push_back("-ccbin=" + (Host.contains('/')
                                    ? absolutePath(Host, Directory)
                                    : Host.str()));
  for (StringRef Flag : Given.Source)
    if (Flag.starts_with("-D__CUDACC_") || Flag.starts_with("-D__WARPLINT"))
      continue;
    else if (Flag.consume_front("-isystem") || Flag.consume_front("-idirafter"))
      append_values(Line, "-isystem", Flag.str());
    else if (Flag.consume_front("-iquote"))
      Line.push_back("-I" + Flag.str());
    else if (Flag.consume_front("-std=gnu"))
      Line.push_back("-std=c" + Flag.str());
    else if (Flag == "-imacros")
      Line.emplace_back("-include");
    else if (Flag.starts_with("-D") && !Flag.contains('"'))
      Line.push_back(join(split(Flag, ','), "\\,"));
    else if (Flag.ends_with("signed-char"))
      Line.push_back("-Xcompiler=" + Flag.str());
    else if (!Flag.starts_with("-f") && !Flag.starts_with("--") &&
             !Flag.starts_with("-stdlib"))
      Line.push_back(Flag.str());
  return Line;
}

} // namespace

Expected<std::string> newestArchitecture(const Arguments &Names,
                                         const Toolkit &Cuda) {
  constexpr unsigned Oldest = 20, Unheard = 1000;
  std::pair<unsigned, bool> Newest = {
      Names.empty() ? (Cuda.Major >= 13 ? 75 : 52) : 0, false};
  for (const StringRef Name : Names) {
    unsigned Number = 0;
    StringRef Rest = Name.split('_').second;
    // There may be no GPU to ask; this is the one that the rules were timed on.
    if (Name == "native")
      Number = referenceGpu().Architecture;
    else if (Name == "all" || Name == "all-major")
      Number = Cuda.Major >= 13 || Cuda.Minor >= 8 ? 120 : 90;
    else if (Rest.consumeInteger(10, Number) || Number < Oldest ||
             Number >= Unheard)
      return createStringError("'" + Name +
                               "' is no GPU architecture; write "
                               "one such as sm_90");
    Newest = std::max(Newest, {Number, Rest == "a"});
  }
  if (const std::string Exact = formatv("sm_{0}a", Newest.first);
      Newest.second && clangKnows(Exact))
    return Exact;
  while (Newest.first > Oldest && !clangKnows(formatv("sm_{0}", Newest.first)))
    --Newest.first;
  return formatv("sm_{0}", Newest.first).str();
}

Expected<Translation> translate(Compiler C, StringRef Directory) {
  Expected<NvccFlags> Given = C.parse(Directory);
  if (!Given)
    return Given.takeError();
  if (C.Is == Family::Clang)
    if (Error Failure = expandResponseFiles(C.Flags, Directory))
      return std::move(Failure);

  Translation Result;
  Result.Unknown = Given->Unknown;
  Result.Cuda = findToolkit(is_contained({Family::Nvcc, Family::Nvcxx}, C.Is) &&
                                    StringRef(C.Path).contains('/')
                                ? absolutePath(C.Path, Directory)
                                : Given->CudaPath);
  Expected<std::string> Architecture =
      newestArchitecture(Given->Architectures, Result.Cuda);
  if (!Architecture)
    return Architecture.takeError();

  Arguments &Flags = Result.Flags;
  Flags = {"-xcuda", "--cuda-device-only",
           ArchitectureFlag.str() + *Architecture, "-ferror-limit=0",
           "-Wno-unknown-cuda-version"};
  addOlderArchitectures(Given->Architectures, *Architecture, Result);
  Result.NamesArchitecture = !Given->Architectures.empty();
  // CMake spells out the toolkit's default, which nobody has chosen.
  const bool IsDefault =
      Given->SpelledByCMake && Result.OlderArchitectures.empty() &&
      (*Architecture == "sm_52" ||
       *Architecture == cantFail(newestArchitecture({}, Result.Cuda)));
  if (!Result.NamesArchitecture || IsDefault)
    Flags.push_back(formatv("-D{0}=1", NoArchitectureMacro));
  const bool OwnHeaders =
      C.Is == Family::Clang && (is_contained(C.Flags, "-nocudainc") ||
                                is_contained(C.Flags, "-nogpuinc"));
  if (!OwnHeaders)
    append_values(Flags, "-include",
                  C.Is == Family::Nvrtc   ? "nvrtc_prelude.h"
                  : !Result.Cuda          ? "cuda_runtime.h"
                  : C.Is == Family::Clang ? "clang_prelude.h"
                                          : "nvcc_prelude.h");
  if (C.Is == Family::Clang) {
    append_range(Flags, passThrough(C.Flags));
  } else {
    append_range(Flags,
                 nvccMacros(Result.Cuda, *Architecture, Given->Architectures));
    // Allows launches from kernels, and `extern __shared__` on any type.
    Flags.emplace_back("-fgpu-rdc");
    if (C.Is == Family::Nvrtc)
      append_values(Flags, "-nostdinc++", "-D__CUDACC_RTC__");
    else
      append_values(Flags, "-include", "nvcc_dialect.h");
    // nvcc at most warns about what these would make errors.
    append_values(Flags, "-std=gnu++17", "-Wno-c++11-narrowing",
                  "-Wno-register", "-Wno-invalid-constexpr",
                  "-Wno-reserved-user-defined-literal", "-Wno-non-pod-varargs",
                  "-Wno-missing-template-arg-list-after-template-kw",
                  "-Wno-return-mismatch", "-Wno-unknown-pragmas");
    if (none_of(Given->Source, [](StringRef Flag) {
          return Flag.starts_with("--gcc-") || Flag.starts_with("--sysroot");
        }))
      append_range(Flags, hostLibraryFlags(Given->HostCompiler, Directory));
    append_range(Flags, Given->Source);
    if (C.Is != Family::Nvcxx)
      Result.Nvcc = nvccCommand(C, *Given, *Architecture, Directory);
    Result.DebugsDevice = Given->DebugsDevice;
  }
  if (!OwnHeaders)
    append_range(Flags, toolkitFlags(Result.Cuda));
  return Result;
}

Translation Translation::forArchitecture(StringRef Name) const {
  Translation Other = *this;
  for (std::string &Flag : Other.Flags)
    if (StringRef(Flag).starts_with(ArchitectureFlag))
      Flag = (ArchitectureFlag + Name).str();
  return Other;
}

CompileCommand Translation::commandFor(StringRef File,
                                       StringRef Directory) const {
  Arguments Line = {WARPLINT_CLANG};
  append_range(Line, sortClangFlags(Flags).Allowed);
  append_values(Line, "-c", File.str());
  return {Directory, File, std::move(Line), ""};
}

} // namespace warplint
