#include "frontend/Preamble.h"
#include "dialect/ParseLog.h"
#include "frontend/Parse.h"
#include "support/Paths.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/FrontendActions.h"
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
    // And these, for warnings that are off.
    auto &Unused = Compiler.getSema().UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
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

class Precompile : public PreambleUser {
public:
  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();
  std::string Roots;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    preprocessLikeNvcc(Compiler.getPreprocessor());
    return skipHostBodies(std::make_unique<Generator>(Compiler, Output, Roots));
  }
};

std::string keyOf(const Prefix &P, const Cache &Store) {
  return Store.key({"preamble", P.Id});
}

/// A payload is each layer's file and roots.
constexpr char Separator = '\0';

} // namespace

void buildPreamble(const Job &Unit, const Prefix &Wanted, const Preamble &Base,
                   const Cache &Store) {
  // There is no such file. Its text is kept in the precompiled header.
  Job Headers = Unit;
  Headers.Link = dataPath(Wanted.Id + ".cuh");
  const auto Files =
      llvm::makeIntrusiveRefCnt<InputLog>(Store.overlay(), Base.Files);
  DiagnosticConsumer Counter;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Headers, Base.path(), Files, Counter, Wanted.Source);
  Precompile Action;
  if (Compiler)
    Compiler->getLangOpts().CompilingPCH = true;
  std::string Path;
  if (Compiler && Compiler->ExecuteAction(Action) && Action.Output->IsComplete)
    Path = Store.storeFile(
        {Action.Output->Data.data(), Action.Output->Data.size()}, ".pch");
  // Another run may have pruned the base, which is no fault of the headers.
  else if (!llvm::all_of(Base.Files, [](const std::string &File) {
             return llvm::sys::fs::exists(File);
           }))
    return;

  Cache::Entry Built{Files->manifest(Base.Manifest), ""};
  if (!Path.empty()) {
    llvm::raw_string_ostream Out(Built.Payload);
    for (const auto &[File, Roots] : llvm::zip(Base.Files, Base.Roots))
      Out << File << Separator << Roots << Separator;
    Out << Path << Separator << Action.Roots;
  }
  Store.store(keyOf(Wanted, Store), Built);
}

std::optional<Preamble> loadPreamble(const Prefix &Wanted, Cache &Store) {
  std::optional<Cache::Entry> Found = Store.find(keyOf(Wanted, Store));
  if (!Found)
    return std::nullopt;
  SmallVector<StringRef> Parts;
  StringRef(Found->Payload).split(Parts, Separator);
  Preamble Loaded;
  for (size_t I = 0; I + 1 < Parts.size(); I += 2) {
    if (!Store.hasFile(Parts[I]))
      return std::nullopt;
    Loaded.Files.emplace_back(Parts[I]);
    Loaded.Roots.emplace_back(Parts[I + 1]);
  }
  if (!Loaded.empty())
    Loaded.Manifest = std::move(Found->Manifest);
  return Loaded;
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
