#include "rewrite/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warplint {

StringRef Editor::Span::lineAbove() const {
  const StringRef Before =
      Buffer.take_front(lineStart()).drop_back(lineStart() > 0);
  return Before.substr(Before.find_last_of('\n') + 1).rtrim('\r');
}

std::optional<Editor::Span> Editor::locate(SourceRange Tokens) const {
  const SourceManager &Sources = Context.getSourceManager();
  // A macro's argument may be expanded twice, so it is left alone too.
  const CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), Sources, Context.getLangOpts());
  if (Range.isInvalid() || Sources.isInSystemHeader(Range.getBegin()) ||
      Range.getBegin() != Sources.getExpansionLoc(Tokens.getBegin()))
    return std::nullopt;
  const auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
  return Span{File, Sources.getBufferData(File), Begin,
              Sources.getFileOffset(Range.getEnd())};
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
  // An inlined helper has its text once, however often it is called.
  if (Edited.insert(Hint.RemoveRange.getAsRange()).second)
    Edits.push_back(Hint);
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

void Editor::addLinesBefore(const Stmt &S, ArrayRef<std::string> Lines) {
  std::optional<Span> At = need(S.getSourceRange());
  if (!At)
    return;
  const auto Leading = Code.directivesBefore(S.getBeginLoc());
  const WrittenCode::Directive *Attached = firstAttached(Leading);
  Holds.require(
      Attached || Leading.empty(), S.getBeginLoc(),
      "the directives before this statement belong to other code too");
  std::string Text;
  for (const std::string &Line : Lines)
    Text += ((Line.front() == '#' ? "" : At->indent()) + Line + At->newline())
                .str();
  if (Attached && Attached != Leading.end())
    At->Begin = Attached->Offset;
  if (At->lineStart() + At->indent().size() == At->Begin)
    edit(*At, At->lineStart(), At->lineStart(), Text);
  else
    edit(*At, At->Begin, At->Begin, At->newline() + Text + At->indent());
}

void Editor::addLineAfter(const Stmt &S, const Twine &Line) {
  const std::optional<Span> At = need(S.getSourceRange());
  if (!At)
    return;
  // An expression statement's range stops short of its semicolon.
  StringRef Rest = At->Buffer.substr(At->End);
  if (Rest.ltrim().starts_with(";"))
    Rest = Rest.ltrim().drop_front();
  if (Rest.ltrim(" \t").starts_with("//"))
    Rest = Rest.substr(Rest.find_first_of("\r\n"));
  const size_t Where = At->Buffer.size() - Rest.size();
  edit(*At, Where, Where, At->newline() + At->indent() + Line);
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
  if (Holds.refusal())
    Edits.clear();
  return std::make_shared<Repair>(
      Repair{Description.str(), std::move(Holds), std::move(Edits)});
}

} // namespace warplint
