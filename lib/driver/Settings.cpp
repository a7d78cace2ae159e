#include "driver/Settings.h"
#include "checks/Rules.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace clang;
using namespace clang::tidy;

namespace warplint {

Tidy::Tidy(const ClangTidyOptions &Chosen)
    : Context(std::make_unique<DefaultOptionsProvider>(ClangTidyGlobalOptions(),
                                                       Chosen)),
      Consumer(Context, nullptr, /*RemoveIncompatibleErrors=*/false) {
  auto Defaults = std::make_unique<DiagnosticOptions>();
  Engine.emplace(DiagnosticIDs::create(), *Defaults, &Consumer,
                 /*ShouldOwnClient=*/false);
  Context.setDiagnosticsEngine(std::move(Defaults), &*Engine);
}

namespace {
/// The stock constructor that takes a parser leaves the file system null.
struct SettingsFiles : FileOptionsProvider {
  SettingsFiles(const ConfigFileHandler::second_type &Parse,
                IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk)
      : FileOptionsProvider({}, ClangTidyOptions::getDefaults(), {},
                            std::move(Disk)) {
    ConfigHandlers = {{".clang-tidy", Parse}};
  }
};
} // namespace

static SmallVector<StringRef> globsIn(StringRef List) {
  SmallVector<StringRef> Globs;
  llvm::SplitString(List, Globs, ", \t\r\n");
  return Globs;
}

static llvm::Error checkGlobs(StringRef List, const Twine &Where) {
  for (StringRef Glob : globsIn(List)) {
    Glob.consume_front("-");
    const GlobList Pattern(Glob);
    if (!Pattern.contains(NotAnalysed) &&
        llvm::none_of(Rules,
                      [&](const Rule &R) { return Pattern.contains(R.Name); }))
      return llvm::createStringError(
          "'" + Glob + "' in " + Where +
          " matches no check; 'warplint list' prints them");
  }
  return llvm::Error::success();
}

/// clang-tidy itself would ignore a misspelt option, and go on past a bad
/// value.
static llvm::Error checkOptions(const Settings::Chosen &C) {
  auto Wrong = [&](const Twine &What) {
    return llvm::createStringError(What + ", in " +
                                   llvm::join(C.Sources, " or "));
  };
  for (const auto &Filter :
       {C.Values.HeaderFilterRegex, C.Values.ExcludeHeaderFilterRegex})
    if (std::string Why;
        Filter && !Filter->empty() && !llvm::Regex(*Filter).isValid(Why))
      return Wrong("header filter '" + *Filter +
                   "' is no regular expression: " + Why);

  ClangTidyOptions Everything = C.Values;
  Everything.Checks = "cuda-*";
  Tidy Probe(Everything);
  const ClangTidyOptions::OptionMap Known =
      ClangTidyASTConsumerFactory(Probe.Context).getCheckOptions();
  for (const ClangTidyError &Bad : Probe.Consumer.take())
    return Wrong(Bad.Message.Message);
  for (const StringRef Name : C.Values.CheckOptions.keys())
    if (Name.starts_with("cuda-") && !Known.contains(Name))
      return Wrong("there is no option '" + Name +
                   "' ('warplint explain' lists a check's own)");
  return llvm::Error::success();
}

ExtraArguments Settings::Chosen::extraArguments() const {
  return {Values.ExtraArgsBefore.value_or(Arguments()),
          Values.ExtraArgs.value_or(Arguments()),
          Values.RemovedArgs.value_or(Arguments())};
}

llvm::Expected<const Settings::Chosen &> Settings::forFile(StringRef File) {
  const std::string Folder = llvm::sys::path::parent_path(File).str();
  if (const auto It = ByFolder.find(Folder); It != ByFolder.end())
    return It->second;
  if (llvm::Error Failure = checkGlobs(Given.Checks, "--checks"))
    return std::move(Failure);

  // A file that does not parse counts as empty, and is reported below.
  std::string Unparsed;
  auto Parse =
      [&](llvm::MemoryBufferRef Text) -> llvm::ErrorOr<ClangTidyOptions> {
    auto Parsed =
        parseConfigurationWithDiags(Text, [&](const llvm::SMDiagnostic &D) {
          if (Unparsed.empty() && D.getKind() == llvm::SourceMgr::DK_Error)
            Unparsed = (D.getFilename() + ":" + Twine(D.getLineNo()) + ": " +
                        D.getMessage())
                           .str();
        });
    return Parsed ? *Parsed : ClangTidyOptions();
  };
  SettingsFiles Files(Parse, Disk);
  Chosen C;
  C.Values = Files.getOptions(File);
  if (!Unparsed.empty())
    return llvm::createStringError("cannot read the settings in " + Unparsed);
  for (const auto &[Values, Source] : Files.getRawOptions(File))
    if (StringRef(Source).ends_with(".clang-tidy"))
      C.Sources.push_back(Source);
  if (llvm::Error Failure = checkOptions(C))
    return std::move(Failure);

  const std::string Globs = cudaGlobs(*C.Values.Checks);
  if (llvm::Error Failure = checkGlobs(Globs, llvm::join(C.Sources, " or ")))
    return std::move(Failure);
  // What the command line turns off still runs, so that results are reused.
  std::string Run = "-*,cuda-*" + Globs;
  const GlobList InFiles(Run), Shown(Run + "," + Given.Checks);
  for (const Rule &R : Rules)
    if (!Shown.contains(R.Name))
      C.TurnedOff.push_back(R.Name);
    else if (!InFiles.contains(R.Name))
      Run += "," + R.Name.str();
  C.Values.Checks = Run + "," + NotAnalysed.str();
  if (Given.SystemHeaders)
    C.Values.SystemHeaders = true;
  return ByFolder[Folder] = std::move(C);
}

} // namespace warplint
