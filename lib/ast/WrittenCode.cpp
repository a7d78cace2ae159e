#include "ast/WrittenCode.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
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

static bool hasParameters(ArrayRef<Token> AfterName) {
  return !AfterName.empty() && AfterName[0].is(tok::l_paren) &&
         !AfterName[0].hasLeadingSpace();
}

/// The words in a macro's \p Definition, from its name on, but its parameters.
static std::vector<StringRef> wordsAdded(ArrayRef<Token> Definition) {
  Definition = Definition.drop_front();
  bool InParameters = hasParameters(Definition);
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

unsigned WrittenCode::File::branchAt(unsigned Offset) const {
  const auto Next = llvm::partition_point(
      Directives, [&](const Directive &D) { return D.Offset < Offset; });
  return Next == Directives.begin() ? 0 : Next[-1].After;
}

WrittenCode::File &WrittenCode::lex(FileID Id) {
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
      const bool Continues = Name.starts_with("el") && Branches.size() > 1;
      if (Continues || (Name == "endif" && Branches.size() > 1)) {
        Result.Branches[Before].End = Offset;
        Result.Branches[Before].HasSibling |= Continues;
        Branches.pop_back();
      }
      if (Name.starts_with("if") || Continues) {
        Branch &Opened = Result.Branches[Offset + 1];
        Opened = {Branches.back(), UINT_MAX, Continues, {}};
        for (size_t I = 1; I < Line.size(); ++I)
          Opened.Tests.push_back(WordAt(I));
        Branches.push_back(Offset + 1);
      }
      if (Name == "define" && !WordAt(1).empty()) {
        Macro &M = Result.Macros[WordAt(1)].emplace_back(Macro{
            Offset, wordsAdded(ArrayRef(Line).drop_front()), "",
            Line.size() > 2 && !hasParameters(ArrayRef(Line).drop_front(2))});
        for (const Token &Part : llvm::drop_begin(Line)) {
          M.Text +=
              Lexer::getSpelling(Part, Sources, Context.getLangOpts()) + ' ';
          M.IsExpression &= Part.isNot(tok::semi);
        }
      }
      Result.Directives.push_back(
          {Offset, UINT_MAX, Name, WordAt(1), Before, Branches.back()});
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

/// They are looked for in the files of those that were seen, and in the file
/// that uses it.
std::vector<std::pair<FileID, const WrittenCode::Macro *>>
WrittenCode::definitionsOf(StringRef Name, SourceLocation Use) {
  const SourceManager &Sources = Context.getSourceManager();
  SmallVector<FileID, 2> Homes = {Sources.getFileID(Use)};
  for (const MacroDirective *D =
           PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Name));
       D; D = D->getPrevious()) {
    if (!isa<DefMacroDirective>(D) || D->getLocation().isInvalid() ||
        Sources.isInSystemHeader(D->getLocation()))
      continue;
    if (const FileID Home = Sources.getFileID(D->getLocation());
        !llvm::is_contained(Homes, Home))
      Homes.push_back(Home);
  }
  std::vector<std::pair<FileID, const Macro *>> All;
  for (const FileID Home : Homes)
    if (const auto It = lex(Home).Macros.find(Name);
        It != lex(Home).Macros.end())
      for (const Macro &M : It->second)
        All.emplace_back(Home, &M);
  return All;
}

/// As in `std::acos(-1.0)`.
static bool isMathsWord(StringRef Word, ASTContext &Context) {
  const unsigned Id =
      Context.Idents.get(("__builtin_" + Word).str()).getBuiltinID();
  return Word == "std" ||
         (Id && Context.BuiltinInfo.isConstWithoutErrnoAndExceptions(Id));
}

bool WrittenCode::isConstant(StringRef Name, SourceLocation Use,
                             unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  const auto All = definitionsOf(Name, Use);
  return !All.empty() && Depth < MaxDepth &&
         llvm::all_of(
             llvm::make_second_range(All),
             [&](const Macro *M) {
               return M->IsExpression &&
                      llvm::all_of(M->Words, [&](StringRef Word) {
                        return isMathsWord(Word, Context) ||
                               isConstant(Word, Use, Depth + 1);
                      });
             });
}

void WrittenCode::expand(StringRef Name, SourceLocation Use, Stretch &Into) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto All = definitionsOf(Name, Use);
  bool Varies = false;
  for (const auto &[Home, M] : All) {
    File &Text = lex(Home);
    const unsigned Around = Text.branchAt(M->Offset);
    auto DefinesAnother = [&, Own = M](FileID Other) {
      return llvm::any_of(
          lex(Other).Macros.lookup(Name),
          [&](const Macro &Its) { return Its.Text != Own->Text; });
    };
    // Another build may include other files. The command may define it, or
    // replace its default.
    Varies |= (Home != All[0].first && M->Text != All[0].second->Text) ||
              !Sources.getFileEntryRefForID(Home) ||
              isConditional(Sources.getComposedLoc(Home, M->Offset), Use,
                            DefinesAnother) ||
              (Around && llvm::is_contained(Text.Branches[Around].Tests, Name));
  }
  if (Varies)
    (isConstant(Name, Use) ? Into.NumbersVary : Into.CodeVaries) = true;
  for (const Macro *M : llvm::make_second_range(All))
    for (const StringRef Added : M->Words)
      if (Into.FromMacros.insert(Added).second && Added != Paste)
        expand(Added, Use, Into);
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
    Result.Opaque = Result.HasDirective = Result.HasCondition = true;
    return Result;
  }
  const File &Text = lex(Id);
  for (const Word &W : between(Text.Words, Begin, End))
    Result.Written[W.Text].push_back(Sources.getComposedLoc(Id, W.Offset));
  for (const StringRef Name : Result.Written.keys())
    expand(Name, Range.getBegin(), Result);
  Result.Opaque = Result.FromMacros.contains(Paste);
  for (const Directive &D : between(Text.Directives, Begin, End)) {
    Result.Opaque |= D.Name.starts_with("include");
    Result.HasDirective |= D.Name != "pragma";
    Result.HasCondition |=
        !llvm::is_contained({"pragma", "define", "undef"}, D.Name);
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

bool WrittenCode::mayHave(StringRef Word, SourceRange Tokens) {
  const Stretch &Code = read(Tokens);
  return Code.Opaque || Code.HasCondition || Code.FromMacros.contains(Word) ||
         Code.Written.contains(Word);
}

ArrayRef<SourceLocation> WrittenCode::placesOf(StringRef Name, FileID Id) {
  File &Text = lex(Id);
  if (Text.Places.empty())
    for (const Word &W : Text.Words)
      Text.Places[W.Text].push_back(
          Context.getSourceManager().getComposedLoc(Id, W.Offset));
  const auto It = Text.Places.find(Name);
  return It == Text.Places.end() ? ArrayRef<SourceLocation>()
                                 : ArrayRef(It->second);
}

SourceRange WrittenCode::restOfStatement(SourceLocation At) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto [Id, Offset] = Sources.getDecomposedLoc(At);
  const StringRef Rest = Sources.getBufferData(Id).substr(Offset);
  // Template arguments are all that is asked about, and a launch's follow them.
  return {At, At.getLocWithOffset(std::min(
                  {Rest.find_first_of(";{}"), Rest.find("<<<"), Rest.size()}))};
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
  return Code.NumbersVary || codeVaries(Tokens);
}

bool WrittenCode::codeVaries(SourceRange Tokens) {
  const Stretch &Code = read(Tokens);
  return Code.CodeVaries || Code.HasDirective;
}

bool WrittenCode::codeVariesInPlace(SourceRange Tokens) {
  const Stretch &Code = read(Tokens);
  return Code.CodeVaries || Code.HasCondition;
}

bool WrittenCode::inOneBranch(SourceLocation A, SourceLocation B) {
  auto BranchAt = [&](SourceLocation At) {
    const auto [Id, Offset] =
        Context.getSourceManager().getDecomposedExpansionLoc(At);
    return std::pair(Id, lex(Id).branchAt(Offset));
  };
  return BranchAt(A) == BranchAt(B);
}

bool WrittenCode::mayInclude(FileID Id, unsigned Begin, unsigned End,
                             FileTest Differs, llvm::DenseSet<FileID> &Seen) {
  SourceManager &Sources = Context.getSourceManager();
  SmallVector<StringRef> Folders = {
      Sources.getFileEntryRefForID(Id)->getDir().getName()};
  for (const DirectoryLookup &Folder :
       PP.getHeaderSearchInfo().search_dir_range())
    if (!Folder.isSystemHeaderDirectory())
      Folders.push_back(Folder.getName());
  for (const Directive &D : between(lex(Id).Directives, Begin, End)) {
    if (D.Name != "include")
      continue;
    const StringRef Line =
        Sources.getBufferData(Id).substr(D.Offset).split('\n').first;
    const size_t Open = Line.find_first_of("<\"");
    // A macro names it.
    if (Open == StringRef::npos)
      return true;
    const StringRef Name =
        Line.slice(Open + 1, Line.find_first_of(">\"", Open + 1));
    for (const StringRef Folder : Folders)
      if (const auto Header = PP.getFileManager().getOptionalFileRef(
              (Folder + "/" + Name).str()))
        if (const FileID Next =
                Sources.getOrCreateFileID(*Header, SrcMgr::C_User);
            Seen.insert(Next).second &&
            (Differs(Next) || mayInclude(Next, 0, UINT_MAX, Differs, Seen)))
          return true;
  }
  return false;
}

bool WrittenCode::siblingsInclude(FileID Id, unsigned Own, FileTest Differs) {
  const std::map<unsigned, Branch> &Branches = lex(Id).Branches;
  // Each starts at the directive that ends the one before.
  unsigned Begin = Own, End = Branches.at(Own).End;
  for (const auto &[Start, B] : llvm::reverse(Branches))
    Begin = B.End + 1 == Begin ? Start : Begin;
  while (End != UINT_MAX && Branches.count(End + 1))
    End = Branches.at(End + 1).End;
  llvm::DenseSet<FileID> Seen;
  return mayInclude(Id, Begin, Own, Differs, Seen) ||
         mayInclude(Id, Branches.at(Own).End, End, Differs, Seen);
}

bool WrittenCode::isConditional(SourceLocation At, SourceLocation Use,
                                FileTest Differs) {
  const SourceManager &Sources = Context.getSourceManager();
  auto Includer = [&](FileID Id) {
    return Sources.getDecomposedLoc(Sources.getIncludeLoc(Id));
  };
  const auto [UseId, UseOffset] = Sources.getDecomposedExpansionLoc(Use);
  bool Included = false;
  for (FileIDAndOffset Place = Sources.getDecomposedExpansionLoc(At);
       Sources.getFileEntryRefForID(Place.first); Included = true) {
    File &Text = lex(Place.first);
    for (unsigned Id = Text.branchAt(Place.second); Id;
         Id = Text.Branches[Id].Parent) {
      const Branch &B = Text.Branches[Id];
      if (Place.first == UseId && Id <= UseOffset && UseOffset < B.End)
        return false;
      // Without a guard's branch, there is no file to speak of.
      const bool HoldsAll =
          Text.Words.empty() ||
          (Id <= Text.Words.front().Offset && Text.Words.back().Offset < B.End);
      if (B.HasSibling ? !Included || !Differs ||
                             siblingsInclude(Place.first, Id, Differs)
                       : !(HoldsAll || Included))
        return true;
    }
    Place = Includer(Place.first);
  }
  return false;
}

bool WrittenCode::includesBefore(StringRef Header, SourceLocation Use) {
  const SourceManager &Sources = Context.getSourceManager();
  const FileIDAndOffset Place = Sources.getDecomposedExpansionLoc(Use);
  const StringRef Text = Sources.getBufferData(Place.first);
  return llvm::any_of(
      between(lex(Place.first).Directives, 0, Place.second),
      [&](const Directive &D) {
        return D.Name == "include" &&
               Text.substr(D.Offset).split('\n').first.contains(Header) &&
               !isConditional(Sources.getComposedLoc(Place.first, D.Offset),
                              Use);
      });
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

const llvm::DenseSet<SourceRange> &
WrittenCode::dependentRanges(const FunctionDecl &Template) {
  const auto [It, New] = Dependent.try_emplace(&Template);
  llvm::DenseSet<SourceRange> &Ranges = It->second;
  if (New && Template.isTemplated() && Template.getBody())
    forEachNode(*Template.getBody(), [&](const Stmt &S) {
      if (const auto *E = dyn_cast<Expr>(&S); E && E->isTypeDependent())
        Ranges.insert(S.getSourceRange());
      if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
        for (const Decl *D : Declaration->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && Variable->getType()->isDependentType())
            Ranges.insert(D->getLocation());
    });
  return Ranges;
}

} // namespace warplint
