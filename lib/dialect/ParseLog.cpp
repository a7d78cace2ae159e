#include "dialect/ParseLog.h"
#include "dialect/Chevrons.h"
#include "dialect/HostMacros.h"
#include "dialect/NvrtcPrelude.h"
#include "dialect/PairAssignment.h"
#include "dialect/PragmaMacros.h"
#include "dialect/SharedAttribute.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Parse/Parser.h"

using namespace clang;

namespace warplint {
namespace {

/// Stands in front of the unit's diagnostic consumer until the main file ends.
class Recorder : public PPCallbacks, public DiagnosticConsumer {
public:
  Recorder(Preprocessor &PP, std::shared_ptr<ParseLog> Log)
      : PP(PP), Engine(PP.getDiagnostics()), Next(Engine.getClient()),
        Owned(Engine.takeClient()), Log(std::move(Log)),
        Global(PP.getIdentifierInfo("__global__")) {
    Engine.setClient(this, /*ShouldOwnClient=*/false);
    Previous.startToken();
    // clangd puts its own in place of this one, and shows the errors itself.
    PP.setTokenWatcher([this](const Token &Next) { note(Next); });
  }
  ~Recorder() override { detach(); }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level >= DiagnosticsEngine::Error) {
      SmallString<128> Message;
      Info.FormatDiagnostic(Message);
      Log->Errors.push_back({Info.getLocation(), Message.str().str()});
      if (llvm::is_contained({diag::err_unsupported_bom,
                              diag::err_cannot_open_file,
                              diag::err_file_too_large},
                             Info.getID()))
        Log->UnreadFiles.push_back(Log->Errors.back());
      if (Info.getID() == diag::err_pp_hash_error &&
          !Info.getSourceManager().isInSystemHeader(Info.getLocation()))
        Log->Refusals.push_back(Log->Errors.back());
    }
    Next->HandleDiagnostic(Level, Info);
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File || skipsMissing(PP))
      return;
    Log->MissingHeaders.push_back({Hash, Name.str()});
    if (Log->SearchPath.empty())
      for (const DirectoryLookup &Folder :
           PP.getHeaderSearchInfo().search_dir_range())
        Log->SearchPath.push_back(Folder.getName().str());
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (Name.getIdentifierInfo() == Global)
      Log->KernelKeywords.push_back(Name.getLocation());
  }

  // The parser is always this handler, and exists by the first file.
  void FileChanged(SourceLocation, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    InSystem = SrcMgr::isSystem(Kind);
    if (auto *Reading = static_cast<Parser *>(PP.getCodeCompletionHandler()))
      Log->Semantics = &Reading->getActions();
  }

  void EndOfMainFile() override { detach(); }

private:
  void note(const Token &Given) {
    if (InSystem || Given.isAnnotation())
      return;
    if (Log->Statements.empty() ||
        Previous.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      Log->Statements.push_back({Given.getLocation()});
    ParseLog::Statement &Current = Log->Statements.back();
    Current.Tokens.setEnd(Given.getLocation());
    Current.Launches |= Given.is(tok::lesslessless);
    if (Previous.is(tok::identifier) &&
        Given.isOneOf(tok::less, tok::lesslessless, tok::l_paren))
      Log->Words.push_back({Previous.getIdentifierInfo(),
                            Previous.getLocation(),
                            Log->Statements.size() - 1});
    Previous = Given;
  }

  void detach() {
    if (Engine.getClient() == this)
      Engine.setClient(Next, Owned.release() != nullptr);
  }

  Preprocessor &PP;
  DiagnosticsEngine &Engine;
  DiagnosticConsumer *Next;
  std::unique_ptr<DiagnosticConsumer> Owned;
  std::shared_ptr<ParseLog> Log;
  const IdentifierInfo *Global;
  Token Previous;
  bool InSystem = false;
};

bool encloses(const SourceManager &Sources, SourceRange Range,
              SourceLocation Location) {
  if (Range.isInvalid() || Location.isInvalid())
    return false;
  const CharSourceRange Text = Sources.getExpansionRange(Range);
  return Sources.isPointWithin(Sources.getExpansionLoc(Location),
                               Text.getBegin(), Text.getEnd());
}

/// Whether \p Location lies in an expression or declaration that \p S kept.
bool isKept(const SourceManager &Sources, const Stmt &S,
            SourceLocation Location) {
  if (!encloses(Sources, S.getSourceRange(), Location))
    return false;
  if (isa<Expr, DeclStmt, AsmStmt, ReturnStmt>(S))
    return true;
  return llvm::any_of(S.children(), [&](const Stmt *Child) {
    return Child && isKept(Sources, *Child, Location);
  });
}

} // namespace

void preprocessLikeNvcc(Preprocessor &PP) {
  linkSharedAttribute();
  acceptPragmaMacros(PP);
  showHostMacros(PP);
  preferPairAssignment(PP);
  skipMissingInPrelude(PP);
}

std::shared_ptr<ParseLog> ParseLog::attach(Preprocessor &PP) {
  PP.getDiagnostics().setFatalsAsError(true);
  PP.getDiagnostics().setErrorLimit(0);
  auto Log = std::make_shared<ParseLog>();
  PP.addPPCallbacks(std::make_unique<Recorder>(PP, Log));
  // This reads the main file, which may be the first error.
  joinSplitChevrons(PP);
  preprocessLikeNvcc(PP);
  for (const auto &[Text, Undefines] : PP.getPreprocessorOpts().Macros)
    if (const auto [Name, Body] = StringRef(Text).split('='); !Undefines)
      Log->Defines[Name] = Body;
  return Log;
}

const ParseError *ParseLog::errorIn(const FunctionDecl &Function) const {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const SourceRange Range = (Pattern ? *Pattern : Function).getSourceRange();
  for (const ParseError &Error : Errors)
    if (encloses(Sources, Range, Error.Location))
      return &Error;
  return nullptr;
}

const ParseError *
ParseLog::lostStatementIn(const FunctionDecl &Function) const {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const Stmt &Body = *Function.getBody();
  // The file ends inside it.
  if (!Errors.empty() && Body.getEndLoc().isFileID() &&
      isa<CompoundStmt>(Body) && Body.getBeginLoc().isValid() &&
      Body.getEndLoc().isValid() &&
      *Sources.getCharacterData(Body.getBeginLoc()) == '{' &&
      *Sources.getCharacterData(Body.getEndLoc()) != '}')
    return &Errors.back();
  for (const ParseError &Error : Errors)
    if (encloses(Sources, Body.getSourceRange(), Error.Location) &&
        !isKept(Sources, Body, Error.Location))
      return &Error;
  return nullptr;
}

} // namespace warplint
