#include "frontend/Parse.h"
#include "Config.h"
#include "flags/AllowedFlags.h"
#include "support/Paths.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace warplint {
namespace {

class BodySkipper : public MultiplexConsumer {
public:
  using MultiplexConsumer::MultiplexConsumer;

  // The reader would complete every declaration that it loads, to ask whether
  // code must be emitted for it. That is a third of a small unit's time.
  void InitializeSema(Sema &S) override {
    MultiplexConsumer::InitializeSema(S);
    if (ExternalASTSource *Reader = S.getASTContext().getExternalSource();
        Reader && !S.getLangOpts().CompilingPCH)
      Reader->StartTranslationUnit(nullptr);
  }

  bool shouldSkipFunctionBody(Decl *D) override { return isBodyNeedless(*D); }
};

} // namespace

bool isBodyNeedless(const Decl &D) {
  const FunctionDecl *Function = D.getAsFunction();
  return Function && !Function->isTemplated() &&
         !Function->hasAttr<CUDADeviceAttr>() &&
         !Function->hasAttr<CUDAGlobalAttr>() &&
         D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

std::unique_ptr<CompilerInstance>
makeCompiler(const Job &Unit, StringRef Precompiled,
             IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             DiagnosticConsumer &Diagnostics, std::optional<StringRef> Text) {
  // A database may name a folder that is gone; absolute paths still work.
  (void)Files->setCurrentWorkingDirectory(Unit.directory());
  std::vector<const char *> Line = {WARPLINT_CLANG, NoConfigFile.data(),
                                    "-resource-dir", resourceFolder().c_str()};
  const Arguments Flags = sortClangFlags(Unit.Command.Flags).Allowed;
  for (const std::string &Flag : Flags)
    Line.push_back(Flag.c_str());
  llvm::append_values(Line, "-w", "-fno-spell-checking",
                      "-fno-caret-diagnostics", "-fsyntax-only",
                      Unit.source().c_str());

  DiagnosticOptions DriverOptions;
  CreateInvocationOptions Options;
  Options.VFS = Files;
  Options.RecoverOnError = true;
  Options.Diags =
      CompilerInstance::createDiagnostics(*Files, DriverOptions, &Diagnostics,
                                          /*ShouldOwnClient=*/false);
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Line, Options);
  if (!Invocation)
    return nullptr;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  PreprocessorOptions &Preprocessor = Invocation->getPreprocessorOpts();
  Preprocessor.ImplicitPCHInclude = Precompiled;
  if (Text)
    Preprocessor.addRemappedFile(
        Unit.source(), llvm::MemoryBuffer::getMemBufferCopy(*Text).release());
  // Clang would go by times; the cache has compared contents.
  Preprocessor.DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;

  auto Compiler = std::make_unique<CompilerInstance>(std::move(Invocation));
  Compiler->setVirtualFileSystem(std::move(Files));
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  return Compiler;
}

void PreambleUser::ExecuteAction() {
  // Clang would define the command's macros again, though a precompiled header
  // may have changed them.
  CompilerInstance &Compiler = getCompilerInstance();
  if (!Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
    Compiler.getPreprocessor().setPredefines("");
  ASTFrontendAction::ExecuteAction();
}

Arguments searchPath(const Job &Unit) {
  IgnoringDiagConsumer Ignored;
  Arguments Folders;
  if (const auto Compiler = makeCompiler(
          Unit, "", llvm::vfs::createPhysicalFileSystem(), Ignored))
    for (const HeaderSearchOptions::Entry &Folder :
         Compiler->getHeaderSearchOpts().UserEntries)
      if (std::string Path = canonicalPath(Folder.Path, Unit.directory());
          !llvm::is_contained(Folders, Path))
        Folders.push_back(std::move(Path));
  return Folders;
}

std::unique_ptr<ASTConsumer>
skipHostBodies(std::unique_ptr<ASTConsumer> Inner) {
  return std::make_unique<BodySkipper>(std::move(Inner));
}

} // namespace warplint
