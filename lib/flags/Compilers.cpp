#include "flags/Compilers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

static Family familyOf(StringRef Program) {
  static const std::pair<Family, Regex> Names[] = {
      {Family::Nvcc, Regex(R"(^nvcc(-[0-9.]+)?(\.exe)?$)")},
      {Family::Nvrtc, Regex("^nvrtc$")},
      {Family::Wrapper, Regex(R"(^nvcc_wrapper$)")},
      {Family::Nvcxx, Regex(R"(^(nvc|pgc)\+\+$)")},
      {Family::Clang, Regex(R"((^|-)clang(\+\+)?(-[0-9.]+)?$)")},
      {Family::Hip, Regex(R"(^(hipcc|amdclang(\+\+)?)$)")},
      {Family::Host,
       Regex(R"((^|-)(gcc|g\+\+|cc|c\+\+|cc1plus)(-[0-9.]+)?$)")}};
  for (const auto &[Is, Name] : Names)
    if (Name.match(sys::path::filename(Program)))
      return Is;
  return Family::Unknown;
}

static bool hasFlag(const Arguments &Flags, ArrayRef<StringRef> Starts) {
  return any_of(Flags, [&](StringRef Flag) {
    return any_of(Starts, [&](StringRef S) { return Flag.starts_with(S); });
  });
}

static StringRef languageIn(const Arguments &Flags) {
  StringRef Language;
  for (const auto &[I, Flag] : enumerate(Flags))
    if (StringRef(Flag).starts_with("-x"))
      Language = Flag == "-x" && I + 1 < Flags.size()
                     ? StringRef(Flags[I + 1])
                     : StringRef(Flag).drop_front(2);
  return Language;
}

static Arguments fromNvcxx(const Arguments &Flags) {
  Arguments Result = {"--extended-lambda", "--expt-relaxed-constexpr",
                      "-rdc=true"};
  for (StringRef Flag : Flags)
    if (Flag == "-cuda") {
      append_values(Result, "-x", "cu");
    } else if (Flag.consume_front("-gpu=")) {
      for (StringRef Item : split(Flag, ','))
        if (Item == "ccall" || Item == "ccall-major" || Item == "ccnative")
          Result.push_back("-arch=" + Item.drop_front(2).str());
        else if (Item.consume_front("cc") || Item.consume_front("sm_"))
          Result.push_back("-arch=sm_" + Item.str());
        else if (Item.consume_front("maxregcount:"))
          Result.push_back("-maxrregcount=" + Item.str());
    } else if (Flag.consume_front("--c++")) {
      Result.push_back("-std=c++" + Flag.str());
    } else {
      Result.push_back(Flag.str());
    }
  return Result;
}

/// The wrapper takes what a host compiler does, and a few options of its own.
static Arguments fromWrapper(const Arguments &Flags) {
  Arguments Result;
  if (const auto Host = sys::Process::GetEnv("NVCC_WRAPPER_DEFAULT_COMPILER"))
    Result.push_back("-ccbin=" + *Host);
  for (StringRef Flag : Flags)
    if (Flag.starts_with("-D"))
      Result.push_back(join(split(Flag, ','), "\\,"));
    else if (Flag.consume_front("--c++"))
      Result.push_back("-std=c++" + Flag.str());
    else if (!is_contained({"--remove-duplicate-link-files",
                            "--replace-pragma-ident", "--host-only"},
                           Flag))
      Result.push_back(Flag.str());
  return Result;
}

static Compiler firstCompilerIn(ArrayRef<std::string> Command) {
  // Its first two arguments are what to redirect to, and what to redirect.
  const auto *Launcher = find_if(Command, [](StringRef Word) {
    return sys::path::filename(Word) == "kokkos_launch_compiler";
  });
  if (Command.end() - Launcher > 3) {
    Arguments Flags(Launcher + 4, Command.end());
    const std::string &Program =
        is_contained(Flags, "-DKOKKOS_DEPENDENCE") ? Launcher[1] : Launcher[3];
    return {familyOf(Program), Program, std::move(Flags)};
  }
  for (const auto &[I, Word] : enumerate(Command))
    if (Word.rfind('-', 0) && (!I || Command[I - 1].rfind("-ccbin", 0)))
      if (const Family Is = familyOf(Word); Is != Family::Unknown)
        return {Is, Word, Command.drop_front(I + 1).vec()};
  return {Family::Unknown, "", Command.drop_front(!Command.empty()).vec()};
}

bool isHostCompiler(StringRef Program) {
  return is_contained({Family::Host, Family::Clang, Family::Nvcxx},
                      familyOf(Program));
}

bool isCompileStep(const CompileCommand &Command) {
  const Compiler C = firstCompilerIn(Command.CommandLine);
  auto Has = [&](ArrayRef<StringRef> Any) {
    return any_of(Any, [&](StringRef F) { return is_contained(C.Flags, F); });
  };
  if (Has({"-c", "--compile", "-dc", "--device-c", "-dw", "-ptx", "--ptx",
           "-cubin", "--cubin", "-fatbin", "--fatbin"}))
    return C.Is != Family::Unknown || Has({"-o", "--output-file"});
  return C.Is != Family::Unknown &&
         !Has({"-E", "--preprocess", "-M", "-MM", "--generate-dependencies",
               "--generate-nonsystem-dependencies"});
}

Compiler findCompiler(const Arguments &Command, const Arguments &Added) {
  Compiler C = firstCompilerIn(Command);
  append_range(C.Flags, Added);
  if (C.Is == Family::Host && languageIn(C.Flags) == "cuda")
    C.Is = Family::Clang;
  // CMake's database leaves out Kokkos's launcher, and MPI's script hides the
  // wrapper. No other compiler would take nvcc's options.
  if ((C.Is == Family::Host || C.Is == Family::Unknown) &&
      is_contained(C.Flags, "-DKOKKOS_DEPENDENCE") &&
      hasFlag(C.Flags, {"-arch=sm_", "-gencode", "-extended-lambda",
                        "-expt-extended-lambda"}))
    C.Is = Family::Wrapper;
  if (C.Is == Family::Wrapper && is_contained(C.Flags, "--host-only"))
    C.Is = Family::Host;

  if (C.Is == Family::Wrapper)
    C.Flags = fromWrapper(C.Flags);
  if (C.Is == Family::Nvcxx)
    C.Flags = fromNvcxx(C.Flags);
  return C;
}

Expected<NvccFlags> Compiler::parse(StringRef Directory) const {
  const bool RunsNvcc =
      !is_contained({Family::Clang, Family::Nvcxx, Family::Nvrtc}, Is);
  auto From = [&](const char *Variable) {
    return RunsNvcc ? sys::Process::GetEnv(Variable).value_or("") : "";
  };
  Arguments All = splitWords(From("NVCC_PREPEND_FLAGS"));
  append_range(All, Flags);
  append_range(All, splitWords(From("NVCC_APPEND_FLAGS")));
  if (const std::string Host = From("NVCC_CCBIN");
      !Host.empty() && !hasFlag(All, {"-ccbin", "--compiler-bindir"}))
    All.push_back("-ccbin=" + Host);
  return parseNvccFlags(All, Directory, *vfs::getRealFileSystem());
}

static bool compilesHip(const Compiler &C, StringRef File) {
  return C.Is == Family::Hip || File.ends_with(".hip") ||
         languageIn(C.Flags) == "hip";
}

bool compilesCuda(const CompileCommand &Command) {
  const Compiler C = findCompiler(Command.CommandLine);
  if (C.Is == Family::Host || compilesHip(C, Command.Filename))
    return false;
  const StringRef Ending = sys::path::extension(Command.Filename);
  if (is_contained({".cu", ".cuh"}, Ending) ||
      (C.Is == Family::Wrapper &&
       is_contained({".cpp", ".cxx", ".cc", ".C", ".c++"}, Ending)))
    return true;
  Expected<NvccFlags> Flags = C.parse(Command.Directory);
  if (Flags)
    return Flags->Language == "cu" || Flags->Language == "cuda";
  // Its translation will fail in the same way, and say why.
  consumeError(Flags.takeError());
  return C.Is == Family::Nvcc;
}

StringRef whyNotLinted(const CompileCommand &Command) {
  const Compiler C = findCompiler(Command.CommandLine);
  if (compilesHip(C, Command.Filename))
    return HipReason;
  if (StringRef(Command.Filename).ends_with(".cu"))
    return "its command compiles it for the host alone";
  if (C.Is == Family::Nvcxx && hasFlag(C.Flags, {"-stdpar", "-acc", "-mp=gpu"}))
    return "nvc++ makes its kernels from C++, OpenACC or OpenMP, without -cuda";
  if (C.Is != Family::Nvcc && hasFlag(C.Flags, {"-arch=sm_", "-gencode"}))
    return "its command has nvcc's options, but does not say '-x cu'";
  return "";
}

} // namespace warplint
