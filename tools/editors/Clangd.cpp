// warplint-clangd: clangd's own main, with five of its calls intercepted.
//
// clangd takes no plugin and installs no header. So this file names its symbols
// as LLVM 22 mangles them, and CMake passes the linker `--wrap` for each.

#include "checks/Rules.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "frontend/Parse.h"
#include "project/EditorCommands.h"
#include "project/ProjectFile.h"
#include "support/Paths.h"
#include "tools/editors/OpenFiles.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "llvm/ADT/FunctionExtras.h"

using namespace clang;

// clang-format off
#define INFER_COMMANDS "_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19CompilationDatabaseESt14default_deleteIS2_EE"
#define MANGLE_COMMAND "_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE"
#define IS_FAST_CHECK "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE"
#define PROVIDE_CONFIG "_ZN5clang6clangd19provideClangdConfigEv"
#define BUILD_PREAMBLE "_ZN5clang19PrecompiledPreamble5BuildERKNS_18CompilerInvocationEPKN4llvm12MemoryBufferENS_14PreambleBoundsENS4_18IntrusiveRefCntPtrINS_17DiagnosticsEngineEEENS9_INS4_3vfs10FileSystemEEESt10shared_ptrINS_22PCHContainerOperationsEEbNS4_9StringRefERNS_17PreambleCallbacksE"
// clang-format on

namespace clang::clangd {

using TidyProvider =
    llvm::unique_function<void(tidy::ClangTidyOptions &, StringRef) const>;
TidyProvider provideDefaultChecks();
int clangdMain(int Count, char **Words);

namespace remote {
/// The real one would make gRPC a dependency.
std::unique_ptr<char> getClient(StringRef /*Address*/, StringRef /*Root*/) {
  llvm::errs() << "warplint-clangd cannot use a remote index\n";
  return nullptr;
}
} // namespace remote

} // namespace clang::clangd

namespace warplint {
namespace {

using Database = std::unique_ptr<tooling::CompilationDatabase>;

OpenFiles Files;

struct OwningDatabase : CudaDatabase {
  explicit OwningDatabase(Database Inner)
      : CudaDatabase(*Inner), Owned(std::move(Inner)) {}

  Database Owned;
};

/// Keeps the function bodies that the model needs, and logs the errors.
class ModelPreamble : public PreambleCallbacks {
public:
  explicit ModelPreamble(PreambleCallbacks &Stock) : Stock(Stock) {}

  void BeforeExecute(CompilerInstance &Compiler) override {
    Log = ParseLog::attach(Compiler.getPreprocessor());
    Stock.BeforeExecute(Compiler);
  }
  void AfterExecute(CompilerInstance &Compiler) override {
    Files.notePreamble(Compiler.getSourceManager(), *Log);
    // clangd takes the diagnostics apart next.
    Compiler.getPreprocessor().EndSourceFile();
    Stock.AfterExecute(Compiler);
  }
  bool shouldSkipFunctionBody(Decl *D) override {
    return isBodyNeedless(*D) && Stock.shouldSkipFunctionBody(D);
  }

  void AfterPCHEmitted(ASTWriter &Writer) override {
    Stock.AfterPCHEmitted(Writer);
  }
  void HandleTopLevelDecl(DeclGroupRef Group) override {
    Stock.HandleTopLevelDecl(Group);
  }
  std::unique_ptr<PPCallbacks> createPPCallbacks() override {
    return Stock.createPPCallbacks();
  }
  CommentHandler *getCommentHandler() override {
    return Stock.getCommentHandler();
  }

private:
  PreambleCallbacks &Stock;
  std::shared_ptr<ParseLog> Log;
};

/// Removes the architectures of \p Line but for the translation's own, which
/// follows `--cuda-device-only`.
Arguments takeAddedArchitectures(Arguments &Line) {
  static const llvm::Regex Names(
      "^--?(arch|gpu-architecture|gencode|generate-code|cuda-gpu-arch|"
      "offload-arch)(=|$)");
  Arguments Kept, Added;
  for (size_t I = 0; I < Line.size(); ++I) {
    const bool Adds =
        Names.match(Line[I]) && !(I && Line[I - 1] == "--cuda-device-only");
    (Adds ? Added : Kept).push_back(Line[I]);
    if (Adds && !StringRef(Line[I]).contains('=') && I + 1 < Line.size())
      Added.push_back(Line[++I]);
  }
  Line = std::move(Kept);
  return Added;
}

} // namespace

Database realInfer(Database Inner) asm("__real_" INFER_COMMANDS);
Database infer(Database Inner) asm("__wrap_" INFER_COMMANDS);
Database infer(Database Inner) {
  return std::make_unique<OwningDatabase>(realInfer(std::move(Inner)));
}

using Mangle = void(const void *, CompileCommand &, StringRef);
Mangle realMangle asm("__real_" MANGLE_COMMAND);
Mangle mangle asm("__wrap_" MANGLE_COMMAND);
/// Every command comes through here, and the real one applies `.clangd`.
void mangle(const void *Mangler, CompileCommand &Command, StringRef File) {
  const CompileCommand Given = Command;
  auto Translate = [&](const Arguments &More) {
    if (llvm::Error Failure = forClang(Given, More).moveInto(Command))
      llvm::errs() << File << ": " << llvm::toString(std::move(Failure))
                   << "\n";
    const bool Cuda =
        llvm::is_contained(Command.CommandLine, "--cuda-device-only");
    realMangle(Mangler, Command, File);
    return Cuda ? takeAddedArchitectures(Command.CommandLine) : Arguments();
  };
  // The macros go with the architecture, and Clang parses only one.
  if (const Arguments Added = Translate({}); !Added.empty())
    Translate(Added);
  keepAllowedFlags(Command);
}

std::optional<bool> realIsFast(StringRef Check) asm("__real_" IS_FAST_CHECK);
std::optional<bool> isFast(StringRef Check) asm("__wrap_" IS_FAST_CHECK);
std::optional<bool> isFast(StringRef Check) {
  return Check.starts_with("cuda-") ? true : realIsFast(Check);
}

clangd::TidyProvider realProvideConfig() asm("__real_" PROVIDE_CONFIG);
clangd::TidyProvider provideConfig() asm("__wrap_" PROVIDE_CONFIG);
/// Turns the rules on as `warplint` does. `.clangd` still has the last word.
clangd::TidyProvider provideConfig() {
  return [Config = realProvideConfig()](tidy::ClangTidyOptions &Options,
                                        StringRef File) {
    const std::string FromFiles = Options.Checks.value_or("");
    Config(Options, File);
    const std::string FromConfig =
        Options.Checks.value_or("").substr(FromFiles.size());
    clangd::provideDefaultChecks()(Options, File);
    *Options.Checks += ",cuda-*" + cudaGlobs(FromFiles) + "," + FromConfig;
    if (ProjectFiles().excludes(canonicalPath(File)))
      *Options.Checks += ",-cuda-*";
  };
}

decltype(PrecompiledPreamble::Build) realBuild asm("__real_" BUILD_PREAMBLE);
decltype(PrecompiledPreamble::Build) build asm("__wrap_" BUILD_PREAMBLE);
llvm::ErrorOr<PrecompiledPreamble>
build(const CompilerInvocation &Invocation, const llvm::MemoryBuffer *Text,
      PreambleBounds Bounds, IntrusiveRefCntPtr<DiagnosticsEngine> Diagnostics,
      IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base,
      std::shared_ptr<PCHContainerOperations> Containers, bool InMemory,
      StringRef Folder, PreambleCallbacks &Stock) {
  ModelPreamble Own(Stock);
  return realBuild(Invocation, Text, Bounds, std::move(Diagnostics),
                   std::move(Base), std::move(Containers), InMemory, Folder,
                   Invocation.getLangOpts().CUDA ? Own : Stock);
}

} // namespace warplint

int main(int Count, char **Words) {
  warplint::Session::useEditor(warplint::Files);
  // clangd would look for Clang's headers beside this program.
  std::string Headers = "--resource-dir=" + warplint::resourceFolder();
  std::vector<char *> Line(Words, Words + Count);
  Line.insert(Line.begin() + 1, Headers.data());
  return clangd::clangdMain(Line.size(), Line.data());
}
