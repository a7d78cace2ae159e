#include "flags/NvccFlags.h"
#include "support/Paths.h"
#include "target/Nvcc.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace warplint {
namespace {

enum class Role : uint8_t {
  Switch,       ///< Takes no value. Gives Clang the flag Becomes, if any.
  Ignored,      ///< Takes a value that does not bear on parsing.
  List,         ///< Gives Clang the flag Becomes for each value.
  HostFlags,    ///< The value holds the host compiler's options.
  OptionsFile,  ///< The value names files of further options.
  Architecture, ///< The value is one.
  Gencode,      ///< The value has one after "arch=".
  Rdc,
  Registers,
  PtxasFlags,
  HostCompiler,
  Stream,
};

struct Option {
  /// Long and short names, without dashes, separated by spaces.
  llvm::StringLiteral Names;
  Role Meaning;
  llvm::StringLiteral Becomes = "";
};

// From `nvcc --help`, as of 13.5. Every option is listed, because Clang would
// take some for options of its own: its -G, for one, swallows the next
// argument.
constexpr Option Options[] = {
    {"define-macro D", Role::List, "-D"},
    {"undefine-macro U", Role::List, "-U"},
    {"include-path I", Role::List, "-I"},
    {"system-include isystem", Role::List, "-isystem"},
    {"pre-include include", Role::List, "-include"},
    {"std", Role::List, "-std="},
    {"stdlib", Role::List, "-stdlib="},
    {"x", Role::List, "-x"},
    {"ftemplate-depth", Role::List, "-ftemplate-depth="},
    {"compiler-options Xcompiler", Role::HostFlags},
    {"options-file optf", Role::OptionsFile},
    {"gpu-architecture arch", Role::Architecture},
    {"generate-code gencode", Role::Gencode},
    {"relocatable-device-code rdc", Role::Rdc},
    {"default-stream", Role::Stream},
    {"restrict", Role::Switch, "-D__WARPLINT_RESTRICT__"},
    {"maxrregcount", Role::Registers},
    {"ptxas-options Xptxas", Role::PtxasFlags},
    {"compiler-bindir ccbin", Role::HostCompiler},
    {"device-c dc", Role::Switch, "-D__CUDACC_RDC__"},
    {"extensible-whole-program ewp", Role::Switch, "-D__CUDACC_EWP__"},
    {"extended-lambda expt-extended-lambda", Role::Switch,
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", Role::Switch, "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"cuda cubin fatbin ptx optix-ir ltoir preprocess E generate-dependencies "
     "M generate-nonsystem-dependencies MM generate-dependencies-with-compile "
     "MD generate-nonsystem-dependencies-with-compile MMD "
     "generate-dependency-targets MP compile c device-w dw device-link dlink "
     "link lib run objdir-as-tempdir objtemp allow-unsupported-compiler "
     "use-local-env force-cl-env-setup profile pg debug g device-debug G "
     "generate-line-info lineinfo dlink-time-opt dlto lto gen-opt-lto "
     "no-exceptions noeh shared no-host-device-initializer-list nohdinitlist "
     "no-host-device-move-forward nohdmoveforward m64 "
     "forward-unknown-to-host-compiler forward-unknown-to-host-linker "
     "forward-unknown-opts dont-use-profile noprof dryrun verbose v "
     "fdevice-syntax-only keep save-temps clean-targets clean no-align-double "
     "no-device-link nodlink use_fast_math extra-device-vectorization "
     "disable-warnings w keep-device-functions source-in-ptx src-in-ptx "
     "Wreorder Wdefault-stream-launch Wmissing-launch-bounds "
     "Wext-lambda-captures-this Wno-deprecated-declarations "
     "Wno-deprecated-gpu-targets resource-usage res-usage no-compress "
     "compile-as-tools-patch astoolspatch list-gpu-code code-ls list-gpu-arch "
     "arch-ls display-error-number err-no no-display-error-number no-err-no "
     "augment-host-linker-script aug-hls relocatable-link r relocatable-ptx "
     "reloc-ptx jobserver help h version V enable-tile tile-only simt-only "
     "tilebc "
     "tilecubin tilefatbin verbose2 v2 prune Wconversion concat "
     "skip-ptx-semantics-check utf-8 safety-compatibility safety-compat",
     Role::Switch},
    {"dependency-output MF output-file o library l library-path L "
     "output-directory odir archiver-binary arbin cudart "
     "cudadevrt libdevice-directory ldir target-directory target-dir "
     "optimization-info opt-info optimize O Ofast-compile Ofc dopt "
     "ftemplate-backtrace-limit machine m linker-options Xlinker "
     "archive-options Xarchive nvlink-options Xnvlink "
     "Xcudafe Xfatbin Xcicc static-global-template-stub "
     "device-entity-has-hidden-visibility threads t split-compile "
     "split-compile-extended fdevice-time-trace keep-dir time run-args "
     "input-drive-prefix idp dependency-drive-prefix ddp drive-prefix dp "
     "dependency-target-name MT gpu-code code entries e ftz "
     "prec-div prec-sqrt fmad Werror qpp-config diag-error diag-suppress "
     "diag-warn host-linker-script hls brief-diagnostics brief-diag "
     "jump-table-density jtd device-stack-protector compress-mode "
     "frandom-seed sanitize tile-preview tileiras-options Xtileiras "
     "apply-controls nvprune-options Xnvprune fmax-errors "
     "fdevice-time-trace-granularity fdevice-sanitize",
     Role::Ignored},
};

/// With these, nvcc makes other machine code, or accepts other source. None
/// names an output.
constexpr llvm::StringLiteral CodegenOptions =
    "relocatable-device-code rdc default-stream restrict maxrregcount "
    "extensible-whole-program ewp extended-lambda expt-extended-lambda "
    "expt-relaxed-constexpr allow-unsupported-compiler "
    "use_fast_math extra-device-vectorization ftz prec-div prec-sqrt fmad "
    "Ofast-compile Ofc ftemplate-depth "
    "static-global-template-stub device-stack-protector";

const Option *findOption(StringRef Name) {
  const Option *Found = find_if(Options, [&](const Option &O) {
    return is_contained(split(O.Names, ' '), Name);
  });
  return Found == std::end(Options) ? nullptr : Found;
}

/// Splits at commas, but for those in quotes or after a backslash.
Arguments splitList(StringRef List) {
  Arguments Items(1);
  for (bool Quoted = false; !List.empty(); List = List.drop_front()) {
    Quoted ^= List.front() == '"';
    if (List.starts_with("\\,"))
      Items.back() += (List = List.drop_front()).front();
    else if (List.front() == ',' && !Quoted)
      Items.emplace_back();
    else
      Items.back() += List.front();
  }
  erase(Items, "");
  return Items;
}

/// setuptools names these with -I, though their code is not the user's.
bool isPythonLibrary(StringRef Folder) {
  static const Regex Installed(
      "-packages/(torch|pybind11|nvidia|numpy|cupy)/|/include/python3[^/]*/?$");
  return Installed.match(Folder);
}

/// Rewrites nvcc's options as Clang's, in order, and then keeps those of
/// Clang's that bear on parsing.
class Parser {
public:
  Parser(StringRef Directory, vfs::FileSystem &Files)
      : Directory(Directory), Files(Files) {}

  Error read(ArrayRef<std::string> Flags) {
    while (!Flags.empty()) {
      const StringRef Flag = Flags.consume_front();
      if (Flag.starts_with("@")) {
        if (Error Failure = readFile(Flag.drop_front()))
          return Failure;
        continue;
      }
      const StringRef Text = Flag.ltrim('-');
      auto [Name, Value] = Text.split('=');
      const Option *Known = Text == Flag ? nullptr : findOption(Name);
      bool HasValue = Text.contains('=');
      if (!Known && Flag.size() == Text.size() + 1 && !Text.empty() &&
          StringRef("DUIOLlt").contains(Text.front())) {
        Known = findOption(Text.take_front());
        Value = Text.drop_front();
        HasValue = true;
      }
      // Alone before another option, these two are the host compiler's.
      const bool Bare = (Flag == "-Werror" || Flag == "-O") &&
                        (Flags.empty() || StringRef(Flags[0]).starts_with("-"));
      if (!Known || Bare) {
        Rewritten.push_back(Flag.str());
        continue;
      }
      if (Known->Meaning != Role::Switch && !HasValue) {
        if (Flags.empty())
          return createStringError("option '" + Flag + "' needs a value");
        Value = Flags.consume_front();
      }
      if (Name == "G" || Name == "device-debug") {
        Result.DebugsDevice = true;
        Rewritten.emplace_back("-D__CUDACC_DEBUG__");
      }
      if (Name == "dc" || Name == "device-c")
        Result.Codegen.emplace_back("-rdc=true");
      if (is_contained(split(CodegenOptions, ' '), Name))
        Result.Codegen.push_back(Known->Meaning == Role::Switch || HasValue
                                     ? Flag.str()
                                     : (Flag + "=" + Value).str());
      if (Error Failure = apply(*Known, Value))
        return Failure;
    }
    return Error::success();
  }

  Expected<NvccFlags> finish() {
    SmallVector<const char *> Pointers;
    for (const std::string &Flag : Rewritten)
      Pointers.push_back(Flag.c_str());
    unsigned MissingIndex = 0, Missing = 0;
    const opt::InputArgList Parsed = clang::getDriverOptTable().ParseArgs(
        Pointers, MissingIndex, Missing,
        opt::Visibility(clang::options::ClangOption));
    if (Missing)
      return createStringError("option '" + Rewritten[MissingIndex] +
                               "' needs a value");
    for (const opt::Arg *A : Parsed)
      keep(*A, Parsed);
    return std::move(Result);
  }

private:
  Error readFile(StringRef Name) {
    constexpr unsigned MaxFiles = 64;
    const std::string Path = absolutePath(Name, Directory);
    if (++FilesRead > MaxFiles)
      return createStringError("options file '" + Path +
                               "' includes itself, "
                               "or is one of more than " +
                               Twine(MaxFiles));
    const auto Buffer = Files.getBufferForFile(Path);
    if (!Buffer)
      return createStringError("cannot read options file '" + Path +
                               "': " + Buffer.getError().message() +
                               "; configure the build again");
    return read(splitWords((*Buffer)->getBuffer()));
  }

  /// If \p Text starts with one.
  void defineNumber(StringRef Macro, StringRef Text) {
    if (unsigned N = 0; !Text.consumeInteger(10, N))
      Rewritten.push_back(("-D" + Macro + "=" + Twine(N)).str());
  }

  Error apply(const Option &Known, StringRef Value) {
    if (Known.Meaning == Role::Switch && !Known.Becomes.empty())
      Rewritten.push_back(Known.Becomes.str());
    if (Known.Meaning == Role::Rdc && Value == "true")
      Rewritten.emplace_back("-D__CUDACC_RDC__");
    if (Known.Meaning == Role::Stream && Value == "per-thread")
      Rewritten.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    if (Known.Meaning == Role::Registers)
      defineNumber(MaxRegistersMacro, Value);
    if (Known.Meaning == Role::PtxasFlags) {
      Result.Codegen.push_back((PtxasFlag + Value.trim('"')).str());
      defineNumber(MaxRegistersMacro,
                   Value.split("maxrregcount").second.ltrim("=, "));
    }
    if (const StringRef Host = Value.substr(Value.rfind('/') + 1);
        Known.Meaning == Role::HostCompiler) {
      Result.HostCompiler = Value;
      if (Host.contains("clang"))
        Rewritten.emplace_back("-D__WARPLINT_HOST_CLANG__");
      defineNumber("__WARPLINT_HOST_GCC__", Host.rsplit('-').second);
    }
    // `-gencode` adds up, and the last `-arch` wins.
    if (Known.Meaning == Role::Architecture) {
      if (!PlaceOfArch) {
        PlaceOfArch = Result.Architectures.size();
        Result.Architectures.emplace_back();
      }
      Result.Architectures[*PlaceOfArch] = Value;
    }
    if (Known.Meaning == Role::Gencode)
      Result.Architectures.push_back(
          Value.split("arch=").second.split(',').first.trim("\"").str());
    if (Known.Meaning == Role::Architecture || Known.Meaning == Role::Gencode)
      Result.SpelledByCMake &=
          Value.contains("code=[compute_") && Value.contains(",sm_");

    for (const std::string &Item : splitList(Value)) {
      if (Known.Meaning == Role::List)
        Rewritten.push_back((Known.Becomes + Item).str());
      // Within quotes, commas still part the host compiler's options.
      if (Known.Meaning == Role::HostFlags)
        for (const std::string &Part : splitList(StringRef(Item).trim('"')))
          append_range(Rewritten, splitWords(Part));
      if (Known.Meaning == Role::OptionsFile)
        if (Error Failure = readFile(Item))
          return Failure;
    }
    return Error::success();
  }

  void keep(const opt::Arg &A, const opt::ArgList &All) {
    using namespace clang::options;
    const std::string Spelling = A.getOption().getPrefixedName().str();
    const StringRef Value = A.getNumValues() ? A.getValue() : "";
    auto Add = [&](const Twine &Flag) { Result.Source.push_back(Flag.str()); };
    switch (A.getOption().getID()) {
    case OPT_I: {
      const std::string Folder = absolutePath(Value.trim('"'), Directory);
      return Add((isPythonLibrary(Folder) ? "-isystem" : "-I") + Folder);
    }
    case OPT_isystem:
    case OPT_iquote:
    case OPT_idirafter:
    case OPT__sysroot_EQ:
      return Add(Spelling + absolutePath(Value.trim('"'), Directory));
    case OPT_include:
    case OPT_imacros: {
      // Otherwise it is found on the search path.
      const std::string Path = absolutePath(Value, Directory);
      Add(Spelling);
      return Add(Files.exists(Path) ? StringRef(Path) : Value);
    }
    case OPT_D:
    case OPT_U:
    case OPT_ftemplate_depth_EQ:
    case OPT_fconstexpr_depth_EQ:
    case OPT_fconstexpr_steps_EQ:
    case OPT_fsigned_char:
    case OPT_funsigned_char:
    case OPT_fms_extensions:
    case OPT_stdlib_EQ:
    case OPT_no_system_header_prefix:
    case OPT_gcc_toolchain:
    case OPT_gcc_install_dir_EQ:
      return Add(Spelling + Value);
    case OPT_std_EQ:
      // nvcc's own headers need C++11.
      return Add(Spelling + (Value.ends_with("03") || Value.ends_with("98")
                                 ? "c++11"
                                 : Value));
    case OPT_fopenmp:
    case OPT_fopenmp_EQ:
      return Add("-D_OPENMP=201511");
    case OPT_offload_arch_EQ: {
      Result.SpelledByCMake = false;
      return append_range(Result.Architectures, A.getValues());
    }
    case OPT_cuda_path_EQ:
      Result.CudaPath = absolutePath(Value, Directory);
      return;
    case OPT_x:
      Result.Language = Value;
      return;
    case OPT_INPUT:
      Result.Files.push_back(Value.str());
      return;
    case OPT_UNKNOWN:
      // Clang lacks many of GCC's -f and -m options.
      if (const std::string Flag = A.getAsString(All);
          Flag.rfind("-f", 0) && Flag.rfind("-m", 0))
        Result.Unknown.push_back(Flag);
      return;
    default:
      return;
    }
  }

  StringRef Directory;
  vfs::FileSystem &Files;
  unsigned FilesRead = 0;
  std::optional<size_t> PlaceOfArch;
  Arguments Rewritten;
  NvccFlags Result;
};

} // namespace

Arguments splitWords(StringRef Text) {
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Words;
  Text = withoutBom(Text);
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

Expected<NvccFlags> parseNvccFlags(const Arguments &Flags, StringRef Directory,
                                   vfs::FileSystem &Files) {
  Parser P(Directory, Files);
  if (Error Failure = P.read(Flags))
    return std::move(Failure);
  return P.finish();
}

} // namespace warplint
