#include "rewrite/Editor.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warplint {

size_t Editor::Span::endWithComment() const {
  StringRef Rest = Buffer.substr(endWithSemicolon());
  if (Rest.ltrim(" \t").starts_with("//"))
    Rest = Rest.substr(Rest.find_first_of("\r\n"));
  return Buffer.size() - Rest.size();
}

StringRef Editor::Span::lineAbove() const {
  const StringRef Before =
      Buffer.take_front(lineStart()).drop_back(lineStart() > 0);
  return Before.substr(Before.find_last_of('\n') + 1).rtrim('\r');
}

StringRef Editor::Span::level() const {
  if (indent().contains('\t'))
    return "\t";
  static const llvm::Regex TwoSpaces("\n  [^ ]");
  return Buffer.contains("{" + newline().str() + "    ") &&
                 indent().size() % 4 == 0 && !TwoSpaces.match(Buffer)
             ? "    "
             : "  ";
}

std::string Editor::Span::indented(StringRef Line) const {
  std::string Text =
      Line.empty() || Line.starts_with("#") ? "" : indent().str();
  while (Line.consume_front("\t"))
    Text += level();
  return Text + Line.str();
}

std::string Editor::Span::onNewLines(ArrayRef<std::string> Lines) const {
  std::string Text;
  for (const std::string &Line : Lines)
    Text += newline().str() + indented(Line);
  return Text;
}

std::string deeper(const std::string &Line) {
  return Line.empty() || Line[0] == '#' ? Line : "\t" + Line;
}

/// A string or a spliced line would get the spaces too.
static bool canIndent(StringRef Text) {
  return !Text.contains("\\\n") && !Text.contains("\\\r") &&
         !Text.contains("R\"");
}

std::string Editor::copy(SourceRange Tokens, Replacements Replaced) {
  const std::optional<Span> All = need(Tokens);
  if (!All)
    return "";
  std::string Text;
  size_t Done = All->Begin;
  for (const auto &[Part, Other] : Replaced)
    if (const std::optional<Span> At = need(Part->getSourceRange());
        At && Holds.require(At->Begin >= Done, Part->getBeginLoc(),
                            "this would be edited twice"))
      Text += All->Buffer.slice(std::exchange(Done, At->End), At->Begin).str() +
              Other;
  return Text + All->Buffer.slice(Done, All->End).str();
}

std::vector<std::string> Editor::copyLines(const Stmt &Body,
                                           Replacements Replaced) {
  const auto *Block = dyn_cast<CompoundStmt>(&Body);
  return copyLines(Block && !Block->body_empty()
                       ? SourceRange(Block->body_front()->getBeginLoc(),
                                     Block->body_back()->getEndLoc())
                       : Body.getSourceRange(),
                   Replaced);
}

std::vector<std::string> Editor::copyLines(SourceRange Tokens,
                                           Replacements Replaced) {
  std::string Text = copy(Tokens, Replaced);
  const std::optional<Span> At = locate(Tokens);
  if (!Holds.require(canIndent(Text), Tokens.getBegin(),
                     "these lines cannot be indented") ||
      !At)
    return {};
  if (At->endWithSemicolon() != At->End)
    Text += ';';
  std::vector<std::string> Lines;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line.consume_front(At->indent());
    Lines.emplace_back(Line.ltrim().starts_with("#") ? Line.trim()
                                                     : Line.rtrim());
  }
  return Lines;
}

std::string Editor::operand(const Expr &E, bool InSum, Replacements Replaced) {
  const Expr *Plain = E.IgnoreImplicit();
  const std::string Text = copy(E.getSourceRange(), Replaced);
  const auto *Binary = dyn_cast<BinaryOperator>(Plain);
  // Another build's macro may be a sum.
  const bool IsTight =
      !Code.meaningVaries(E.getSourceRange()) &&
      (Binary
           ? InSum && (Binary->isAdditiveOp() || Binary->isMultiplicativeOp())
           : !isa<AbstractConditionalOperator, CXXOperatorCallExpr>(Plain));
  return IsTight || (isa<ParenExpr>(Plain) && Plain->getBeginLoc().isFileID())
             ? Text
             : "(" + Text + ")";
}

std::string Editor::freshName(StringRef Stem, const Stmt &Near) {
  const FileID File = Context.getSourceManager()
                          .getDecomposedExpansionLoc(Near.getBeginLoc())
                          .first;
  auto IsTaken = [&](StringRef Name) {
    return !Code.placesOf(Name, File).empty() || Named.contains(Name) ||
           Context.Idents.get(Name).hadMacroDefinition();
  };
  std::string Name = Stem.str();
  for (unsigned Number = 2; IsTaken(Name); ++Number)
    Name = Stem.str() + std::to_string(Number);
  Named.insert(Name);
  return Name;
}

std::optional<Editor::Span> Editor::spanOf(SourceRange Tokens) const {
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), Sources, Context.getLangOpts());
  if (Range.isInvalid() || Sources.isInSystemHeader(Range.getBegin()))
    return std::nullopt;
  const auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  return Span{File, Sources.getBufferData(File), Begin,
              Sources.getFileOffset(Range.getEnd())};
}

void Editor::allowInArgument(const Expr &Call) {
  if (const std::optional<Span> At = spanOf(Call.getSourceRange()))
    Allowed.push_back(*At);
}

std::optional<Editor::Span> Editor::locate(SourceRange Tokens) const {
  const std::optional<Span> At = spanOf(Tokens);
  // A macro's argument may be expanded twice, and mean two things.
  if (!At || Context.getSourceManager()
                     .getDecomposedExpansionLoc(Tokens.getBegin())
                     .second == At->Begin)
    return At;
  return llvm::any_of(Allowed,
                      [&](const Span &Call) {
                        return Call.File == At->File &&
                               Call.Begin <= At->Begin && At->End <= Call.End;
                      })
             ? At
             : std::nullopt;
}

StringRef Editor::text(SourceRange Tokens) const {
  const std::optional<Span> At = locate(Tokens);
  return At ? At->Buffer.slice(At->Begin, At->End) : "";
}

void Editor::edit(const Span &In, size_t Begin, size_t End, const Twine &Text) {
  const SourceLocation Start =
      Context.getSourceManager().getLocForStartOfFile(In.File);
  const FixItHint Hint = FixItHint::CreateReplacement(
      CharSourceRange::getCharRange(Start.getLocWithOffset(Begin),
                                    Start.getLocWithOffset(End)),
      Text.str());
  const auto [It, New] =
      Edited.try_emplace(Hint.RemoveRange.getAsRange(), Edits.size());
  // An inlined helper has its text once, however often it is called.
  if (!Texts.emplace(It->second, Hint.CodeToInsert).second)
    return;
  if (New || Begin != End)
    Edits.push_back(Hint);
  else
    Edits[It->second].CodeToInsert += Hint.CodeToInsert;
}

void Editor::replace(SourceRange Tokens, const Twine &Text) {
  if (const std::optional<Span> At = need(Tokens))
    edit(*At, At->Begin, At->End, Text);
}

void Editor::insertBefore(SourceRange Tokens, const Twine &Text) {
  if (const std::optional<Span> At = need(Tokens))
    edit(*At, At->Begin, At->Begin, Text);
}

void Editor::insertAfter(SourceRange Tokens, const Twine &Text) {
  if (const std::optional<Span> At = need(Tokens))
    edit(*At, At->End, At->End, Text);
}

void Editor::removeAfter(SourceLocation Kept, SourceLocation Last) {
  if (const auto From = need(Kept), To = need(Last); From && To)
    edit(*To, From->End, To->End, "");
}

void Editor::removeBefore(SourceLocation First, SourceLocation Kept) {
  if (const auto From = need(First), To = need(Kept); From && To)
    edit(*To, From->Begin, To->Begin, "");
}

void Editor::replaceStatement(const Stmt &S, const Twine &Text) {
  const std::optional<Span> At = need(S.getSourceRange());
  if (!At)
    return;
  const size_t End = At->endWithSemicolon();
  const StringRef Rest = At->Buffer.substr(End).split('\n').first;
  if (Text.str().empty() && Rest.trim().empty() &&
      At->lineStart() + At->indent().size() == At->Begin)
    edit(*At, At->lineStart(), End + Rest.size() + 1, "");
  else
    edit(*At, At->Begin, End, Text);
}

void Editor::indent(const Stmt &After, const Stmt &Last) {
  const std::optional<Span> From = need(After.getSourceRange()),
                            To = need(Last.getSourceRange());
  if (!From || !To)
    return;
  const StringRef All = To->Buffer.slice(From->End, To->End),
                  Level = From->level();
  Holds.require(canIndent(All), Last.getBeginLoc(),
                "these lines cannot be indented");
  for (const StringRef Line : llvm::drop_begin(llvm::split(All, '\n')))
    if (const size_t Start = Line.data() - To->Buffer.data();
        !Line.trim().empty() && !Line.ltrim().starts_with("#"))
      edit(*To, Start, Start, Level);
}

std::optional<Editor::Span> Editor::need(SourceRange Tokens) {
  std::optional<Span> At = locate(Tokens);
  Holds.require(At.has_value(), Tokens.getBegin(),
                "this text is in a macro or a system header");
  return At;
}

/// The first of the \p Leading directives that must stay with their statement:
/// its pragmas, and any `#if` around them. Null if they cannot be told apart
/// from the code before.
static const WrittenCode::Directive *
firstAttached(ArrayRef<WrittenCode::Directive> Leading) {
  const auto *First =
      llvm::find_if(Leading, [](const auto &D) { return D.Name == "pragma"; });
  if (First == Leading.end())
    return First;
  for (; First->Before != Leading.back().After; --First)
    if (First == Leading.begin())
      return nullptr;
  return std::any_of(First, Leading.end(),
                     [](const auto &D) {
                       return llvm::is_contained({"define", "undef", "include"},
                                                 D.Name);
                     })
             ? nullptr
             : First;
}

void Editor::addLinesBefore(SourceRange Tokens, ArrayRef<std::string> Lines) {
  std::optional<Span> At = need(Tokens);
  if (!At)
    return;
  const auto Leading = Code.directivesBefore(Tokens.getBegin());
  const WrittenCode::Directive *Attached = firstAttached(Leading);
  Holds.require(
      Attached || Leading.empty(), Tokens.getBegin(),
      "the directives before this statement belong to other code too");
  std::string Text;
  for (const std::string &Line : Lines)
    Text += At->indented(Line) + At->newline().str();
  if (Attached && Attached != Leading.end())
    At->Begin = Attached->Offset;
  if (At->lineStart() + At->indent().size() == At->Begin)
    edit(*At, At->lineStart(), At->lineStart(), Text);
  else
    edit(*At, At->Begin, At->Begin, At->newline() + Text + At->indent());
}

void Editor::addLinesBefore(const Stmt &S, ArrayRef<std::string> Lines) {
  addLinesBefore(S.getSourceRange(), Lines);
}

void Editor::addLinesAtStart(const CompoundStmt &Block,
                             ArrayRef<std::string> Lines) {
  if (need(Block.getLBracLoc()))
    addLinesBefore(Context.getSourceManager().getExpansionLoc(
                       Block.body_front()->getBeginLoc()),
                   Lines);
}

void Editor::addLinesAfter(const Stmt &S, ArrayRef<std::string> Lines) {
  const std::optional<Span> At = need(S.getSourceRange());
  if (!At)
    return;
  const size_t Where = At->endWithComment();
  edit(*At, Where, Where, At->onNewLines(Lines));
}

void Editor::surround(const Stmt &S, ArrayRef<std::string> Before,
                      ArrayRef<std::string> After, const ParentMap &Parents) {
  if (Before.empty() && After.empty())
    return;
  const bool IsLone = !standsInBlock(S, Parents);
  const SourceRange Head = IsLone ? headOf(S, Parents) : SourceRange();
  const SourceLocation Last = Head.getEnd();
  if (!Holds.require(IsLone ? Last.isValid() && Last.isFileID() &&
                                  Code.inOneBranch(Last, S.getEndLoc())
                            : Code.startsStatement(S.getBeginLoc()),
                     S.getBeginLoc(), "no statement can be put beside this"))
    return;
  if (IsLone)
    insertAfter(Last, " {");
  if (!Before.empty())
    addLinesBefore(S, Before);
  const std::optional<Span> At = need(S.getSourceRange()),
                            Owner = IsLone ? need(Head.getBegin()) : At;
  if (!At || !Owner)
    return;
  std::string Text = At->onNewLines(After);
  if (IsLone)
    Text += At->newline().str() + Owner->indented("}");
  if (!Text.empty())
    edit(*At, At->endWithComment(), At->endWithComment(), Text);
}

void Editor::replaceByLines(SourceRange Tokens, ArrayRef<std::string> Lines) {
  const std::optional<Span> At = need(Tokens);
  if (!At)
    return;
  edit(*At, At->Begin, At->endWithSemicolon(),
       Lines.front() + At->onNewLines(Lines.drop_front()));
}

void Editor::replaceByBlock(const Stmt &S, ArrayRef<std::string> Lines,
                            const ParentMap &Parents) {
  if (const auto *Block = dyn_cast<CompoundStmt>(Parents.getParent(&S));
      Block && Block->size() == 1 && Block->getLBracLoc().isFileID() &&
      !Code.hasDirective(*Block) && Parents.getParent(Block))
    return replaceByLines(S.getSourceRange(), Lines);
  std::optional<Span> At = need(S.getSourceRange());
  if (!At)
    return;
  StringRef Rest = At->Buffer.substr(At->End).ltrim();
  if (!Holds.require(Rest.consume_front(";"), S.getEndLoc(),
                     "no semicolon follows this"))
    return;
  // The brace goes on the line of its `if` or `for`.
  std::string Text = "{";
  const StringRef Before = At->Buffer.take_front(At->Begin).rtrim();
  if (!isa<CompoundStmt>(Parents.getParent(&S)) && Before.ends_with(")") &&
      !Before.substr(Before.rfind('\n') + 1).contains("//") &&
      Code.directivesBefore(S.getBeginLoc()).empty()) {
    At->Begin = Before.size();
    Text = " {";
  }
  for (const std::string &Line : Lines)
    Text += At->newline().str() + At->indented(deeper(Line));
  edit(*At, At->Begin, At->Buffer.size() - Rest.size(),
       Text + At->newline() + At->indented("}"));
}

void Editor::dropUnrollCount(const Stmt &Loop) {
  static const llvm::Regex Pragma(
      R"(^[[:blank:]]*#[[:blank:]]*pragma[[:blank:]]+unroll([[:blank:]]*\(?[[:blank:]]*[0-9]+[[:blank:]]*\)?)[[:blank:]]*$)");
  const std::optional<Span> At = need(Loop.getSourceRange());
  SmallVector<StringRef, 2> Parts;
  if (At && Pragma.match(At->lineAbove(), &Parts))
    edit(*At, Parts[1].begin() - At->Buffer.data(),
         Parts[1].end() - At->Buffer.data(), "");
  else
    Holds.require(false, Loop.getBeginLoc(), "its pragma is not a plain count");
}

void Editor::include(StringRef Header, SourceLocation Use) {
  const std::optional<Span> At = need(Use);
  if (!At || Code.includesBefore(Header, Use))
    return;
  // It goes among the file's first includes, and so under no `#if`.
  const std::optional<tooling::Replacement> Line =
      tooling::HeaderIncludes("unit.cu", At->Buffer, {})
          .insert(Header, /*IsAngled=*/true,
                  tooling::IncludeDirective::Include);
  if (Holds.require(Line && Line->getOffset() <= At->Begin, Use,
                    "<" + Header +
                        "> is included only after it, or under an #if"))
    edit(*At, Line->getOffset(), Line->getOffset(),
         "#include <" + Header + ">" + At->newline());
}

SharedRepair Editor::finish(const Twine &Description) {
  // One edit may lie in the text that another repeats, as in `a[a[i]]`.
  const SourceManager &Sources = Context.getSourceManager();
  auto Place = [&](const FixItHint &Hint) {
    return std::pair(Sources.getDecomposedLoc(Hint.RemoveRange.getBegin()),
                     Sources.getDecomposedLoc(Hint.RemoveRange.getEnd()));
  };
  std::vector<FixItHint> Sorted = Edits;
  llvm::sort(Sorted, [&](auto &A, auto &B) { return Place(A) < Place(B); });
  for (const auto &[First, Next] :
       llvm::zip(Sorted, llvm::drop_begin(Sorted, !Sorted.empty())))
    Holds.require(Place(First).second <= Place(Next).first,
                  Next.RemoveRange.getBegin(), "this would be edited twice");
  if (Holds.refusal())
    Edits.clear();
  return std::make_shared<Repair>(
      Repair{Description.str(), std::move(Holds), std::move(Edits), OfKernel});
}

SharedRepair Editor::finishKernel(const Twine &Description) {
  OfKernel = true;
  return finish(Description);
}

} // namespace warplint
