#include "project/ProjectFile.h"
#include "flags/Compilers.h"
#include "support/Paths.h"
#include "target/Nvcc.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;

LLVM_YAML_IS_STRING_MAP(int64_t)
LLVM_YAML_IS_SEQUENCE_VECTOR(warplint::StatedKernel)

template <> struct llvm::yaml::MappingTraits<warplint::StatedKernel> {
  static void mapping(IO &From, warplint::StatedKernel &Into) {
    From.mapRequired("Name", Into.Name);
    From.mapOptional("Typical", Into.Typical);
    From.mapOptional("FixedLayout", Into.FixedLayout);
  }
  static std::string validate(IO &, warplint::StatedKernel &Given) {
    static const Regex Glob("^[A-Za-z0-9_*]+$"), Name("^[][A-Za-z0-9_.]+$");
    if (!Glob.match(Given.Name))
      return "'" + Given.Name + "' is no kernel's name, without its namespace";
    warplint::Arguments Names = Given.FixedLayout;
    append_range(Names, make_first_range(Given.Typical));
    for (const std::string &Each : Names)
      if (!Name.match(Each))
        return "'" + Each + "' is no parameter's name";
    return "";
  }
};

template <> struct llvm::yaml::MappingTraits<warplint::ProjectFile> {
  static void mapping(IO &From, warplint::ProjectFile &Into) {
    From.mapOptional("Flags", Into.Flags);
    From.mapOptional("Exclude", Into.Exclude);
    From.mapOptional("Kernels", Into.Kernels);
    From.mapOptional("Launches", Into.Launches);
  }
};

namespace warplint {

/// The paths in a flag are from the file's folder, not from a command's.
static Arguments anchored(Arguments Flags, StringRef Folder) {
  constexpr std::array<StringRef, 12> TakePaths = {"--include-path",
                                                   "--system-include",
                                                   "--pre-include",
                                                   "--options-file",
                                                   "-isystem",
                                                   "-iquote",
                                                   "-idirafter",
                                                   "-include",
                                                   "-imacros",
                                                   "-optf",
                                                   "-I",
                                                   "@"};
  for (auto It = Flags.begin(); It != Flags.end(); ++It) {
    const auto *Name = find_if(
        TakePaths, [&](StringRef N) { return StringRef(*It).starts_with(N); });
    if (Name == TakePaths.end() || (*It == *Name && It + 1 == Flags.end()))
      continue;
    const size_t Start =
        *It == *Name ? 0 : Name->size() + ((*It)[Name->size()] == '=');
    It += !Start;
    Arguments Paths;
    for (const StringRef Given : split(StringRef(*It).substr(Start), ',')) {
      const std::string Path = absolutePath(Given, Folder);
      // A forced header may lie on the search path.
      const bool Forced =
          Name->ends_with("-include") && !Name->contains("system");
      Paths.push_back(Forced && !sys::fs::exists(Path) ? Given.str() : Path);
    }
    It->replace(Start, std::string::npos, join(Paths, ","));
  }
  return Flags;
}

/// The first item that is an option and another word, as a shell would part
/// them. Options for other programs come several to a word.
static const std::string *findJoinedWords(const Arguments &Flags) {
  static const Regex Joined("^-[^ =]* | --?[A-Za-z]"),
      Forwards("^--?(X[a-z]+|[a-z]+-options)(=|$)");
  for (const auto &[I, Flag] : enumerate(Flags))
    if (Joined.match(Flag) && !Forwards.match(Flag) &&
        !(I && Forwards.match(Flags[I - 1]) &&
          !is_contained(Flags[I - 1], '=')) &&
        !(StringRef(Flag).starts_with("-I") && Flag[2] != ' ' &&
          !StringRef(Flag).contains(" -")))
      return &Flag;
  return nullptr;
}

static Error compileGlobs(ProjectFile &Into) {
  for (StringRef Glob : Into.Exclude) {
    Glob.consume_front("./");
    Expected<GlobPattern> Pattern = GlobPattern::create(Glob.trim('/'));
    if (!Pattern)
      return createStringError("'" + Glob +
                               "': " + toString(Pattern.takeError()));
    Into.Patterns.push_back(std::move(*Pattern));
  }
  return Error::success();
}

static Error read(ProjectFile &Into) {
  auto Wrong = [&](const Twine &Why) {
    return createStringError("cannot read the settings in " + Into.Path + Why);
  };
  Expected<std::string> Read = readText(Into.Path);
  if (!Read)
    return Wrong(": " + toString(Read.takeError()));
  std::string Why;
  const std::string Text = asUtf8(*Read);
  yaml::Input Parser(
      Text, nullptr,
      [](const SMDiagnostic &D, void *First) {
        if (auto &Said = *static_cast<std::string *>(First); Said.empty())
          Said = (":" + Twine(D.getLineNo()) + ": " + D.getMessage()).str();
      },
      &Why);
  Parser >> Into;
  if (Parser.error())
    return Wrong(Why + "; it may have the lists 'Flags', 'Exclude' and "
                       "'Kernels', and the path 'Launches'");

  const StringRef Folder = sys::path::parent_path(Into.Path);
  if (const std::string *Flag = findJoinedWords(Into.Flags))
    return Wrong(": '" + *Flag +
                 "' is more than one word; put a comma between them");
  if (!Into.Launches.empty())
    Into.Launches = absolutePath(Into.Launches, Folder);
  Into.Flags = anchored(std::move(Into.Flags), Folder);
  Expected<NvccFlags> Parsed =
      parseNvccFlags(Into.Flags, Folder, *vfs::getRealFileSystem());
  if (!Parsed)
    return Wrong(": " + toString(Parsed.takeError()));
  if (!Parsed->Unknown.empty())
    return Wrong(": neither nvcc nor Clang has the option '" +
                 Parsed->Unknown.front() + "'");
  if (!Parsed->Files.empty())
    return Wrong(": '" + Parsed->Files.front() +
                 "' is no option, as it does not start with a plain '-'");
  if (Error Failure = compileGlobs(Into))
    return Wrong(": " + toString(std::move(Failure)));
  return Error::success();
}

Arguments ProjectFile::statedFlags() const {
  std::string Text;
  for (const StatedKernel &K : Kernels) {
    for (const auto &[Name, Size] : K.Typical)
      Text += formatv("{0}:typical+{1}={2};", K.Name, Name, Size);
    for (const std::string &Name : K.FixedLayout)
      Text += formatv("{0}:fixed-layout+{1};", K.Name, Name);
  }
  Arguments Macros;
  if (!Text.empty())
    Macros.push_back(formatv("-D{0}={1}", StatedMacro, Text));
  if (!Launches.empty())
    Macros.push_back(formatv("-D{0}={1}", LaunchesMacro, toHex(Launches)));
  return Macros;
}

/// All that may have come with \p File, in submodules and above them too.
static std::string checkoutOf(StringRef File) {
  SmallString<128> Home;
  sys::path::home_directory(Home);
  const std::string Current = canonicalPath(".");
  std::string Widest = sys::path::parent_path(File).str();
  for (const std::string &Folder : foldersAbove(File))
    if (Folder != "/" && Folder != Home &&
        (Folder == Current || sys::fs::exists(Folder + "/.git")))
      Widest = Folder;
  return Widest;
}

std::string untrustedProgram(const Arguments &Flags, StringRef File,
                             StringRef Directory) {
  Expected<NvccFlags> Parsed =
      parseNvccFlags(Flags, Directory, *vfs::getRealFileSystem());
  if (!Parsed)
    return toString(Parsed.takeError());
  const StringRef Host = Parsed->HostCompiler;
  auto Refuse = [&](StringRef Path, StringRef Why) {
    return (sys::path::filename(File) + " names '" + Path + "', which " + Why +
            "; give it after '--' if you trust it")
        .str();
  };
  for (const StringRef Path : {Host, StringRef(Parsed->CudaPath)})
    if (Path.contains('/') &&
        (isBelow(linkPath(Path, Directory), checkoutOf(File)) ||
         isBelow(canonicalPath(Path, Directory), checkoutOf(File))))
      return Refuse(Path, "is in the project");
  if (!Host.empty() && !isHostCompiler(Host) &&
      !(Host.starts_with("/") && sys::fs::is_directory(Host)))
    return Refuse(Host, "is no C++ compiler");
  return "";
}

bool ProjectFile::excludes(StringRef File) const {
  const StringRef Folder = sys::path::parent_path(Path);
  if (Patterns.empty() || !isBelow(File, Folder))
    return false;
  for (StringRef Part = File.substr(Folder.size()).ltrim('/'); !Part.empty();
       Part = sys::path::parent_path(Part))
    if (any_of(Patterns, [&](const GlobPattern &P) { return P.match(Part); }))
      return true;
  return false;
}

ProjectFiles::ProjectFiles(Arguments Excluded) {
  CommandLine.Path = absolutePath(ProjectFileName, canonicalPath("."));
  CommandLine.Exclude = std::move(Excluded);
  consumeError(compileGlobs(CommandLine));
}

Expected<const ProjectFile &> ProjectFiles::forFile(StringRef File) {
  const std::string Folder = sys::path::parent_path(File).str();
  if (Folder.empty())
    return ByFolder[""];
  if (const auto It = ByFolder.find(Folder); It != ByFolder.end())
    return It->second;
  const std::string Path = absolutePath(ProjectFileName, Folder);
  if (!sys::fs::exists(Path))
    return forFile(Folder);
  // The patterns point into their text, which must not move.
  ProjectFile &Found = ByFolder[Folder];
  Found.Path = Path;
  if (Error Failure = read(Found)) {
    ByFolder.erase(Folder);
    return std::move(Failure);
  }
  return Found;
}

bool ProjectFiles::excludes(StringRef File) {
  Expected<const ProjectFile &> Own = forFile(File);
  return (!errorToBool(Own.takeError()) && Own->excludes(File)) ||
         CommandLine.excludes(File);
}

} // namespace warplint
