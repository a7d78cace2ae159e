#include "tools/editors/OpenFiles.h"
#include "ast/Instantiations.h"
#include "frontend/Inputs.h"
#include "frontend/Parse.h"
#include "interpret/TranslationUnit.h"
#include "project/EditorCommands.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

/// Tells apart overloads and instantiations.
std::string fullName(const FunctionDecl &Kernel) {
  return Kernel.getQualifiedNameAsString() + " " + nameWithArguments(Kernel) +
         Kernel.getType().getCanonicalType().getAsString();
}

class CollectLaunches : public ASTFrontendAction {
public:
  llvm::StringMap<std::vector<Launch>> Found;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Log = ParseLog::attach(Compiler.getPreprocessor());
    return skipHostBodies(std::make_unique<ASTConsumer>());
  }

  void EndSourceFileAction() override {
    TranslationUnit Source(getCompilerInstance().getASTContext(), *Log, false);
    for (const TranslationUnit::Kernel &K : Source.kernels())
      for (Launch L : Source.launchesOf(*K.Function)) {
        // Its places would mean nothing in another parse.
        L.Location = {};
        L.Site = nullptr;
        L.Chain.clear();
        L.Timed = false;
        Found[fullName(*K.Function)].push_back(L);
        Found[K.Function->getQualifiedNameAsString()].push_back(std::move(L));
      }
  }

  std::shared_ptr<ParseLog> Log;
};

std::string pathOf(const SourceManager &Sources, FileID Id) {
  const OptionalFileEntryRef File = Sources.getFileEntryRefForID(Id);
  SmallString<256> Path(File ? File->getName() : "");
  Sources.getFileManager().makeAbsolutePath(Path);
  return Path.str().str();
}

std::string mainFile(const SourceManager &Sources) {
  return pathOf(Sources, Sources.getMainFileID());
}

} // namespace

void OpenFiles::notePreamble(const SourceManager &Sources,
                             const ParseLog &Log) {
  std::vector<HeaderError> Own;
  for (const ParseError &Error : Log.Errors) {
    const auto [Id, Offset] = Sources.getDecomposedExpansionLoc(Error.Location);
    Own.push_back({pathOf(Sources, Id), Offset, Error.Message});
  }
  const std::lock_guard Held(ErrorsLock);
  Errors[mainFile(Sources)] = std::move(Own);
}

void OpenFiles::addErrors(ASTContext &Context, ParseLog &Log) {
  const SourceManager &Sources = Context.getSourceManager();
  const std::lock_guard Held(ErrorsLock);
  llvm::StringMap<FileID> Ids;
  for (const HeaderError &Error : Errors[mainFile(Sources)]) {
    const auto [It, New] = Ids.try_emplace(Error.File);
    if (const auto File =
            Sources.getFileManager().getOptionalFileRef(Error.File);
        File && New)
      It->second = Sources.translateFile(*File);
    Log.Errors.push_back({It->second.isValid()
                              ? Sources.getComposedLoc(It->second, Error.Offset)
                              : SourceLocation(),
                          Error.Message});
  }
}

std::vector<Launch> OpenFiles::launchesOf(const FunctionDecl &Kernel) {
  const std::optional<Job> Unit =
      includerOf(mainFile(Kernel.getASTContext().getSourceManager()));
  if (!Unit)
    return {};
  const auto Text = llvm::MemoryBuffer::getFile(Unit->File);
  if (!Text)
    return {};
  const std::string Digest =
      digest((*Text)->getBuffer()) + llvm::join(Unit->Command.Flags, "\n");

  const std::lock_guard Held(IncludersLock);
  Includer &Known = Includers[Unit->File];
  if (Known.Digest != Digest) {
    IgnoringDiagConsumer Ignored;
    CollectLaunches Action;
    if (const auto Compiler = makeCompiler(
            *Unit, "", llvm::vfs::createPhysicalFileSystem(), Ignored)) {
      Compiler->getFrontendOpts().DisableFree = false;
      Compiler->ExecuteAction(Action);
    }
    Known = {Digest, std::move(Action.Found)};
  }
  // A template that is only tried takes the launches of any instantiation.
  const bool Tried =
      Kernel.getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
      !Kernel.isReferenced();
  return Known.Launches.lookup(Tried ? Kernel.getQualifiedNameAsString()
                                     : fullName(Kernel));
}

} // namespace warplint
