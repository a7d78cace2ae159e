#include "project/Preambles.h"
#include "project/EarlyHeaders.h"
#include "project/Parse.h"
#include "project/Paths.h"
#include "project/Recipes.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"
#include <map>
#include <set>

using namespace clang;

namespace warplint {
namespace {

class Generator : public PCHGenerator {
public:
  Generator(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Output,
            std::string &Roots)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     "preamble.pch", "", std::move(Output),
                     Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        Roots(Roots) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    PCHGenerator::HandleTranslationUnit(Context);
    if (hasEmittedPCH())
      listRoots(*Context.getTranslationUnitDecl(), Context.getSourceManager());
  }

private:
  void listRoots(const DeclContext &Scope, const SourceManager &Sources) {
    for (const Decl *D : Scope.decls()) {
      const auto *Template = dyn_cast<FunctionTemplateDecl>(D);
      if (isa<NamespaceDecl, LinkageSpecDecl>(D))
        listRoots(*cast<DeclContext>(D), Sources);
      else if ((!D->isImplicit() &&
                !Sources.isInSystemHeader(D->getLocation())) ||
               (Template &&
                Template->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>()))
        Roots += std::to_string(getWriter().getDeclID(D).getRawValue()) + " ";
    }
  }

  std::string &Roots;
};

class Precompile : public ASTFrontendAction {
public:
  Precompile(const Recipe &Wanted, PreprocessorSetup Setup)
      : Wanted(Wanted), Setup(Setup) {}

  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();
  std::string Roots, Early;
  bool Guarded = false;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Setup(Compiler.getPreprocessor());
    Record = recordEarlyHeaders(Compiler.getPreprocessor(), Wanted.Early);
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
  std::function<std::string()> Record;
  PreprocessorSetup Setup;
};

/// Runs in a worker. Failure is stored too, so that it is not tried again.
void build(const Recipe &R, StringRef Key, const Cache &Store,
           PreprocessorSetup Setup) {
  Job Empty;
  Empty.File = dataPath("include/preamble.cuh");
  Empty.Directory = R.Directory.empty() ? "/" : R.Directory;
  Empty.Command.Flags = R.Flags;
  const auto Files = llvm::makeIntrusiveRefCnt<InputLog>(Store.overlay());
  DiagnosticConsumer Counter;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Empty, "", Files, Counter);
  Precompile Action(R, Setup);
  if (Compiler) {
    Compiler->getLangOpts().CompilingPCH = true;
    Compiler->getLangOpts().PCHInstantiateTemplates = true;
  }
  Cache::Entry Built;
  if (Compiler && Compiler->ExecuteAction(Action) &&
      Action.Output->IsComplete && Action.Guarded)
    Built.Payload =
        Action.Roots + "\n" + Action.Early + "\n" +
        Store.storeFile(
            {Action.Output->Data.data(), Action.Output->Data.size()}, ".pch");
  Built.Manifest = Files->manifest();
  Store.store(Key, Built);
}

std::string keyOf(const Recipe &R, const Cache &Store) {
  return Store.key({"preamble", R.Directory, llvm::join(R.Flags, "\n")});
}

/// What is stored for \p R, which has no Path if it cannot be precompiled.
std::shared_ptr<const Preamble> load(const Recipe &R, Cache &Store) {
  std::optional<Cache::Entry> Found = Store.find(keyOf(R, Store));
  if (!Found)
    return nullptr;
  const auto [Roots, Rest] = StringRef(Found->Payload).split('\n');
  const auto [Early, Path] = Rest.rsplit('\n');
  if (Path.empty())
    return std::make_shared<Preamble>();
  if (!Cache::hasFile(Path))
    return nullptr;
  return std::make_shared<Preamble>(Preamble{
      Path.str(), std::move(Found->Manifest), Roots.str(), Early.str()});
}

} // namespace

std::vector<Decl *> Preamble::loadRoots(CompilerInstance &User) const {
  ASTReader &Reader = *User.getASTReader();
  serialization::ModuleFile &File =
      Reader.getModuleManager().getPrimaryModule();
  std::vector<Decl *> Loaded;
  uint64_t Id = 0;
  for (StringRef Rest = Roots; !Rest.consumeInteger(10, Id);
       Rest = Rest.ltrim())
    Loaded.push_back(
        Reader.GetLocalDecl(File, LocalDeclID::get(Reader, File, Id)));
  return Loaded;
}

std::vector<Preambles> preparePreambles(ArrayRef<const Job *> Wanted,
                                        Cache &Store,
                                        const WorkerLimits &Limits,
                                        PreprocessorSetup Setup) {
  const std::vector<std::vector<Recipe>> Choices = recipesFor(Wanted, Store);
  const auto None = std::make_shared<const Preamble>();
  std::map<Recipe, std::shared_ptr<const Preamble>> Known;
  // When a header turns out not to precompile, its units try their next choice.
  for (;;) {
    std::vector<Preambles> Result;
    std::set<Recipe> Unbuilt;
    for (const std::vector<Recipe> &Own : Choices) {
      Preambles &Found = Result.emplace_back();
      for (const Recipe &R : Own) {
        const auto [It, New] = Known.try_emplace(R);
        if (New)
          It->second = load(R, Store);
        if (It->second && !It->second->Path.empty()) {
          Found.push_back(It->second);
          if (R.Early.empty())
            break;
        } else if (!It->second && R.WorthBuilding && Found.empty()) {
          Unbuilt.insert(R);
          break;
        }
      }
      Found.push_back(None);
    }
    if (Unbuilt.empty())
      return Result;

    const std::vector<Recipe> Missing(Unbuilt.begin(), Unbuilt.end());
    runWorkers(
        Missing.size(), Limits,
        [&](size_t I) {
          build(Missing[I], keyOf(Missing[I], Store), Store, Setup);
          return "";
        },
        [&](size_t I, llvm::Expected<std::string> Ended) {
          llvm::consumeError(Ended.takeError());
          const auto Built = load(Missing[I], Store);
          Known[Missing[I]] = Built ? Built : None;
        });
  }
}

} // namespace warplint
