// warplint-clang-tidy: clang-tidy's own main, with two of its calls
// intercepted.
//
// CMake passes the linker `--wrap` for each symbol that is named below.

#include "clang-tidy/ClangTidy.h"
#include "checks/Rules.h"
#include "clang-tidy/tool/ClangTidyMain.h"
#include "flags/AllowedFlags.h"
#include "project/EditorCommands.h"
#include "project/ProjectFile.h"
#include "support/Paths.h"
#include "tools/editors/OpenFiles.h"
#include "llvm/Support/WithColor.h"

using namespace clang;
using namespace clang::tidy;

// clang-format off
#define RUN_CLANG_TIDY "_ZN5clang4tidy12runClangTidyERNS0_16ClangTidyContextERKNS_7tooling19CompilationDatabaseEN4llvm8ArrayRefINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEENS7_18IntrusiveRefCntPtrINS7_3vfs17OverlayFileSystemEEEbbNS7_9StringRefEb"
#define GET_OPTIONS "_ZN5clang4tidy24ClangTidyOptionsProvider10getOptionsEN4llvm9StringRefE"
// clang-format on

namespace warplint {
namespace {

class TranslatedDatabase : public CudaDatabase {
public:
  using CudaDatabase::CudaDatabase;

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    std::vector<CompileCommand> Commands =
        CudaDatabase::getCompileCommands(File);
    for (CompileCommand &Command : Commands) {
      // The command is kept, and Clang goes on to reject it too.
      if (llvm::Error Failure = forClang(Command).moveInto(Command))
        llvm::WithColor::error() << llvm::toString(std::move(Failure)) << "\n";
      // Clang would look for its headers beside this program.
      Command.CommandLine.insert(Command.CommandLine.begin() + 1,
                                 "-resource-dir=" + resourceFolder());
      keepAllowedFlags(Command);
    }
    return Commands;
  }
};

} // namespace

decltype(runClangTidy) realRun asm("__real_" RUN_CLANG_TIDY);
decltype(runClangTidy) run asm("__wrap_" RUN_CLANG_TIDY);
std::vector<ClangTidyError>
run(ClangTidyContext &Context, const tooling::CompilationDatabase &Commands,
    ArrayRef<std::string> Files,
    IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> Base, bool Fix,
    bool Profile, StringRef StoreProfile, bool Quiet) {
  return realRun(Context, TranslatedDatabase(Commands), Files, std::move(Base),
                 Fix, Profile, StoreProfile, Quiet);
}

using GetOptions = ClangTidyOptions(ClangTidyOptionsProvider *, StringRef);
GetOptions realGetOptions asm("__real_" GET_OPTIONS);
GetOptions getOptions asm("__wrap_" GET_OPTIONS);
/// Turns the rules on as `warplint` does. `--checks` still has the last word.
ClangTidyOptions getOptions(ClangTidyOptionsProvider *Provider,
                            StringRef File) {
  ClangTidyOptions Options = realGetOptions(Provider, File);
  std::string Checks = Options.Checks.value_or("");
  Checks += ",cuda-*" + cudaGlobs(Checks);
  for (const auto &[Values, Source] : Provider->getRawOptions(File))
    if (Values.Checks &&
        Source ==
            ClangTidyOptionsProvider::OptionsSourceTypeCheckCommandLineOption)
      Checks += "," + *Values.Checks;
  if (ProjectFiles().excludes(canonicalPath(File)))
    Checks += ",-cuda-*";
  Options.Checks = Checks;
  for (auto *Extra : {&Options.ExtraArgs, &Options.ExtraArgsBefore})
    if (*Extra)
      *Extra = sortClangFlags(**Extra).Allowed;
  if (Options.RemovedArgs)
    llvm::erase(*Options.RemovedArgs, NoConfigFile);
  return Options;
}

} // namespace warplint

int main(int Count, const char **Words) {
  warplint::OpenFiles Files;
  warplint::Session::useEditor(Files);
  // An excluded file may be left with none.
  std::vector<const char *> Line(Words, Words + Count);
  if (!llvm::is_contained(llvm::to_vector_of<llvm::StringRef>(Line),
                          "--allow-no-checks"))
    Line.insert(Line.begin() + 1, "--allow-no-checks");
  return clangTidyMain(Line.size(), Line.data());
}
