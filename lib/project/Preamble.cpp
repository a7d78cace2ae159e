#include "project/Preamble.h"
#include "project/EarlyHeaders.h"
#include "project/Parse.h"
#include "project/Paths.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

bool isRoot(const Decl &D, const SourceManager &Sources) {
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D);
      Template && Template->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>())
    return true;
  return isa<FunctionDecl, FunctionTemplateDecl, CXXRecordDecl,
             ClassTemplateDecl>(D) &&
         !D.isImplicit() && !Sources.isInSystemHeader(D.getLocation());
}

class Generator : public PCHGenerator {
public:
  Generator(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Output,
            std::string &Roots)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     "preamble.pch", "", std::move(Output),
                     Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Roots(Roots) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    // Each unit would load all of these, to look for errors that they had not.
    Compiler.getSema().DeclsToCheckForDeferredDiags.remove_if([&](Decl *D) {
      return Context.getSourceManager().isInSystemHeader(D->getLocation());
    });
    PCHGenerator::HandleTranslationUnit(Context);
    if (hasEmittedPCH())
      listRoots(*Context.getTranslationUnitDecl(), Context.getSourceManager());
  }

private:
  void listRoots(const DeclContext &Scope, const SourceManager &Sources) {
    for (const Decl *D : Scope.noload_decls()) {
      if (D->isFromASTFile())
        continue;
      if (isa<NamespaceDecl, LinkageSpecDecl>(D))
        listRoots(*cast<DeclContext>(D), Sources);
      else if (isRoot(*D, Sources))
        Roots += std::to_string(getWriter().getDeclID(D).getRawValue()) + " ";
    }
  }

  CompilerInstance &Compiler;
  std::string &Roots;
};

class Precompile : public ASTFrontendAction {
public:
  Precompile(const Recipe &Wanted, const Preamble &Base,
             PreprocessorSetup Setup)
      : Wanted(Wanted), Base(Base), Setup(Setup) {}

  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();
  std::string Roots, Early;
  bool Guarded = false;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Setup(Compiler.getPreprocessor());
    Record = recordEarlyHeaders(Compiler.getPreprocessor(), Wanted.Early,
                                Base.Early);
    return skipHostBodies(std::make_unique<Generator>(Compiler, Output, Roots));
  }

  void EndSourceFileAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Early = Record();
    const OptionalFileEntryRef File =
        Compiler.getFileManager().getOptionalFileRef(Wanted.Header);
    Guarded = Wanted.Header.empty() ||
              (File && Compiler.getPreprocessor()
                           .getHeaderSearchInfo()
                           .isFileMultipleIncludeGuarded(*File));
  }

  const Recipe &Wanted;
  const Preamble &Base;
  std::function<std::string()> Record;
  PreprocessorSetup Setup;
};

std::string keyOf(const Recipe &R, const Cache &Store) {
  return Store.key({"preamble", R.Directory, llvm::join(R.Flags, "\n")});
}

/// A payload is the early headers' record, then each layer's file and roots.
constexpr char Separator = '\0';

} // namespace

void buildPreamble(const Recipe &R, const Preamble &Base, const Cache &Store,
                   PreprocessorSetup Setup) {
  Job Empty;
  Empty.File = dataPath("include/preamble.cuh");
  Empty.Directory = R.Directory.empty() ? "/" : R.Directory;
  Empty.Command.Flags = R.Flags;
  const auto Files =
      llvm::makeIntrusiveRefCnt<InputLog>(Store.overlay(), Base.Files);
  DiagnosticConsumer Counter;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Empty, Base.path(), Files, Counter);
  Precompile Action(R, Base, Setup);
  if (Compiler) {
    Compiler->getLangOpts().CompilingPCH = true;
    Compiler->getLangOpts().PCHInstantiateTemplates = true;
  }
  std::string Path;
  if (Compiler && Compiler->ExecuteAction(Action) &&
      Action.Output->IsComplete && Action.Guarded)
    Path = Store.storeFile(
        {Action.Output->Data.data(), Action.Output->Data.size()}, ".pch");
  // Another run may have pruned the base, which is no fault of the headers.
  else if (!llvm::all_of(Base.Files, [](const std::string &File) {
             return llvm::sys::fs::exists(File);
           }))
    return;

  Cache::Entry Built{Files->manifest() + Base.Manifest, ""};
  if (!Path.empty()) {
    llvm::raw_string_ostream Out(Built.Payload);
    Out << Action.Early << Separator;
    for (const auto &[File, Roots] : llvm::zip(Base.Files, Base.Roots))
      Out << File << Separator << Roots << Separator;
    Out << Path << Separator << Action.Roots;
  }
  Store.store(keyOf(R, Store), Built);
}

std::shared_ptr<const Preamble> loadPreamble(const Recipe &R, Cache &Store) {
  std::optional<Cache::Entry> Found = Store.find(keyOf(R, Store));
  if (!Found)
    return nullptr;
  SmallVector<StringRef> Parts;
  StringRef(Found->Payload).split(Parts, Separator);
  Preamble Loaded;
  for (size_t I = 1; I + 1 < Parts.size(); I += 2) {
    if (!Store.hasFile(Parts[I]))
      return nullptr;
    Loaded.Files.emplace_back(Parts[I]);
    Loaded.Roots.emplace_back(Parts[I + 1]);
  }
  if (!Loaded.empty()) {
    Loaded.Early = Parts.front();
    Loaded.Manifest = std::move(Found->Manifest);
  }
  return std::make_shared<Preamble>(std::move(Loaded));
}

std::vector<Decl *> Preamble::loadRoots(CompilerInstance &User) const {
  ASTReader &Reader = *User.getASTReader();
  std::vector<Decl *> Loaded;
  // Clang lists a file before the one that it builds on.
  for (const auto &[Layer, Numbers] :
       llvm::zip(llvm::reverse(Reader.getModuleManager()), Roots)) {
    uint64_t Id = 0;
    for (StringRef Rest = Numbers; !Rest.consumeInteger(10, Id);
         Rest = Rest.ltrim())
      Loaded.push_back(
          Reader.GetLocalDecl(Layer, LocalDeclID::get(Reader, Layer, Id)));
  }
  return Loaded;
}

} // namespace warplint
