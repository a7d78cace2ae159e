#include "ast/WrittenCode.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace warplint {

/// Stands among a macro's words for the operator that makes new ones.
constexpr llvm::StringLiteral Paste = "##";

template <typename T>
static ArrayRef<T> between(const std::vector<T> &List, unsigned Begin,
                           unsigned End) {
  return ArrayRef(List)
      .slice(llvm::partition_point(
                 List, [&](const T &Item) { return Item.Offset < Begin; }) -
             List.begin())
      .take_while([&](const T &Item) { return Item.Offset <= End; });
}

/// The words in a macro's \p Definition, from its name on, but its parameters.
static std::vector<StringRef> wordsAdded(ArrayRef<Token> Definition) {
  Definition = Definition.drop_front();
  bool InParameters = !Definition.empty() && Definition[0].is(tok::l_paren) &&
                      !Definition[0].hasLeadingSpace();
  std::vector<StringRef> Parameters, Words;
  for (const Token &T : Definition) {
    InParameters &= T.isNot(tok::r_paren);
    if (T.is(tok::hashhash))
      Words.push_back(Paste);
    else if (T.is(tok::raw_identifier) &&
             !llvm::is_contained(Parameters, T.getRawIdentifier()))
      (InParameters ? Parameters : Words).push_back(T.getRawIdentifier());
  }
  return Words;
}

const WrittenCode::File &WrittenCode::lex(FileID Id) {
  const auto [It, New] = Files.try_emplace(Id);
  File &Result = It->second;
  if (!New)
    return Result;
  const SourceManager &Sources = Context.getSourceManager();
  Lexer Raw(Id, Sources.getBufferOrFake(Id), Sources, Context.getLangOpts());
  std::vector<unsigned> Branches = {0};
  size_t Placed = 0;
  bool Starts = true, InHead = false;
  Token T;
  for (Raw.LexFromRawLexer(T); T.isNot(tok::eof);) {
    const unsigned Offset = Sources.getFileOffset(T.getLocation());
    if (T.is(tok::hash) && T.isAtStartOfLine()) {
      SmallVector<Token> Line;
      for (Raw.LexFromRawLexer(T); T.isNot(tok::eof) && !T.isAtStartOfLine();
           Raw.LexFromRawLexer(T))
        Line.push_back(T);
      auto WordAt = [&](size_t I) {
        return I < Line.size() && Line[I].is(tok::raw_identifier)
                   ? Line[I].getRawIdentifier()
                   : "";
      };
      const StringRef Name = WordAt(0);
      const unsigned Before = Branches.back();
      if ((Name == "endif" || Name.starts_with("el")) && Branches.size() > 1)
        Branches.pop_back();
      if (Name.starts_with("if") || Name.starts_with("el"))
        Branches.push_back(Offset + 1);
      if (Name == "define" && !WordAt(1).empty())
        Result.Macros[WordAt(1)].push_back(
            wordsAdded(ArrayRef(Line).drop_front()));
      Result.Directives.push_back(
          {Offset, UINT_MAX, Name, Before, Branches.back()});
      continue;
    }

    for (; Placed < Result.Directives.size(); ++Placed)
      Result.Directives[Placed].NextCode = Offset;
    if (Starts)
      Result.StatementStarts.push_back(Offset);
    Starts = T.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::colon);
    InHead &= !Starts;
    if (T.is(tok::raw_identifier)) {
      const Word W{Offset, T.getRawIdentifier()};
      Result.Words.push_back(W);
      InHead |= W.Text == "__global__" || W.Text == "template";
      if (InHead)
        Result.InKernelHeads.push_back(W);
    }
    Raw.LexFromRawLexer(T);
  }
  return Result;
}

/// A macro's other definitions are looked for in the files of those that were
/// seen, and in the file that uses it.
void WrittenCode::expand(StringRef Name, FileID User, Stretch &Into) {
  const SourceManager &Sources = Context.getSourceManager();
  SmallVector<FileID, 2> Homes = {User};
  size_t Definitions = 0;
  std::vector<StringRef> Words;
  for (const MacroDirective *D =
           PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Name));
       D; D = D->getPrevious()) {
    const auto *Definition = dyn_cast<DefMacroDirective>(D);
    if (!Definition || D->getLocation().isInvalid() ||
        Sources.isInSystemHeader(D->getLocation()))
      continue;
    if (const FileID Home = Sources.getFileID(D->getLocation());
        !llvm::is_contained(Homes, Home))
      Homes.push_back(Home);
  }
  for (const FileID Home : Homes) {
    const auto &Macros = lex(Home).Macros;
    if (const auto It = Macros.find(Name); It != Macros.end())
      for (const std::vector<StringRef> &Added : It->second) {
        ++Definitions;
        llvm::append_range(Words, Added);
      }
  }
  Into.Varies |= Definitions > 1;
  for (const StringRef Added : Words)
    if (Into.FromMacros.insert(Added).second && Added != Paste)
      expand(Added, User, Into);
}

const WrittenCode::Stretch &WrittenCode::read(SourceRange Tokens) {
  const auto [It, New] =
      Stretches.try_emplace({Tokens.getBegin(), Tokens.getEnd()});
  Stretch &Result = It->second;
  if (!New)
    return Result;
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Range = Sources.getExpansionRange(Tokens);
  const auto [Id, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  const auto [EndId, End] = Sources.getDecomposedLoc(Range.getEnd());
  if (Id.isInvalid() || Id != EndId) {
    Result.Opaque = Result.Varies = Result.HasDirective = true;
    return Result;
  }
  const File &Text = lex(Id);
  for (const Word &W : between(Text.Words, Begin, End))
    Result.Written[W.Text].push_back(Sources.getComposedLoc(Id, W.Offset));
  for (const StringRef Name : Result.Written.keys())
    expand(Name, Id, Result);
  Result.Opaque = Result.FromMacros.contains(Paste);
  for (const Directive &D : between(Text.Directives, Begin, End)) {
    Result.Opaque |= D.Name.starts_with("include");
    Result.HasDirective |= D.Name != "pragma";
  }
  return Result;
}

std::optional<std::vector<SourceLocation>>
WrittenCode::mentions(StringRef Name, const Stmt &In) {
  const Stretch &Code = read(In.getSourceRange());
  if (Code.Opaque || Code.FromMacros.contains(Name))
    return std::nullopt;
  return Code.Written.lookup(Name);
}

std::optional<SmallVector<const DeclRefExpr *>>
WrittenCode::everyUse(const VarDecl &Variable, const FunctionDecl &In) {
  const auto Written = mentions(Variable.getName(), *In.getBody());
  if (!Written)
    return std::nullopt;
  const SourceManager &Sources = Context.getSourceManager();
  SmallVector<const DeclRefExpr *> Uses = usesOf(Variable, *In.getBody());
  llvm::DenseSet<SourceLocation> Seen = {
      Sources.getSpellingLoc(Variable.getLocation())};
  for (const DeclRefExpr *Use : Uses)
    Seen.insert(Sources.getSpellingLoc(Use->getLocation()));
  if (!llvm::all_of(*Written,
                    [&](SourceLocation At) { return Seen.contains(At); }))
    return std::nullopt;
  return Uses;
}

std::vector<SourceLocation> WrittenCode::kernelDeclarations(StringRef Name,
                                                            FileID Id) {
  std::vector<SourceLocation> Places;
  for (const Word &W : lex(Id).InKernelHeads)
    if (W.Text == Name)
      Places.push_back(Context.getSourceManager().getComposedLoc(Id, W.Offset));
  return Places;
}

bool WrittenCode::hasDirective(const Stmt &In) {
  return read(In.getSourceRange()).HasDirective;
}

bool WrittenCode::meaningVaries(SourceRange Tokens) {
  const Stretch &Code = read(Tokens);
  return Code.Varies || Code.HasDirective;
}

bool WrittenCode::inOneBranch(SourceLocation A, SourceLocation B) {
  auto BranchAt = [&](SourceLocation At) {
    const FileIDAndOffset Place =
        Context.getSourceManager().getDecomposedExpansionLoc(At);
    const std::vector<Directive> &All = lex(Place.first).Directives;
    const auto Next = llvm::partition_point(
        All, [&](const Directive &D) { return D.Offset < Place.second; });
    return std::pair(Place.first, Next == All.begin() ? 0 : Next[-1].After);
  };
  return BranchAt(A) == BranchAt(B);
}

ArrayRef<WrittenCode::Directive>
WrittenCode::directivesBefore(SourceLocation At) {
  const FileIDAndOffset Place =
      Context.getSourceManager().getDecomposedExpansionLoc(At);
  const ArrayRef<Directive> All = lex(Place.first).Directives;
  return ArrayRef(llvm::partition_point(All,
                                        [&](const Directive &D) {
                                          return D.NextCode < Place.second;
                                        }),
                  All.end())
      .take_while(
          [&](const Directive &D) { return D.NextCode == Place.second; });
}

bool WrittenCode::startsStatement(SourceLocation At) {
  const auto [Id, Offset] =
      Context.getSourceManager().getDecomposedExpansionLoc(At);
  return llvm::binary_search(lex(Id).StatementStarts, Offset);
}

bool WrittenCode::canInclude(StringRef Header) const {
  return llvm::any_of(PP.getHeaderSearchInfo().search_dir_range(),
                      [&](const DirectoryLookup &Folder) {
                        return PP.getFileManager()
                            .getOptionalFileRef(
                                (Folder.getName() + "/" + Header).str())
                            .has_value();
                      });
}

std::optional<unsigned> WrittenCode::numberIn(StringRef Macro) const {
  const MacroInfo *Defined = PP.getMacroInfo(PP.getIdentifierInfo(Macro));
  unsigned Number = 0;
  if (!Defined || Defined->getNumTokens() != 1 ||
      !llvm::to_integer(PP.getSpelling(Defined->tokens().front()), Number))
    return std::nullopt;
  return Number;
}

const ParentMap &WrittenCode::parents(const FunctionDecl &Function) {
  return Parents.try_emplace(&Function, Function.getBody()).first->second;
}

} // namespace warplint
