// Collects the edits of one fix, with their proof.

#ifndef WARPLINT_REWRITE_EDITOR_H
#define WARPLINT_REWRITE_EDITOR_H

#include "ast/WrittenCode.h"
#include "rewrite/Repair.h"
#include <set>

namespace warplint {

/// Every range that it makes is a character range within one of the user's
/// files.
class Editor {
public:
  explicit Editor(WrittenCode &Code) : Code(Code), Context(Code.Context) {}

  /// The text of these tokens; "" if they have none of their own.
  llvm::StringRef text(clang::SourceRange Tokens) const;

  /// Other text for some expressions, in the order in which they are written.
  using Replacements =
      llvm::ArrayRef<std::pair<const clang::Expr *, std::string>>;
  /// The same, but the fix fails without it.
  std::string copy(clang::SourceRange Tokens, Replacements Replaced = {});
  /// The statements of a loop's \p Body, without their indentation.
  std::vector<std::string> copyLines(const clang::Stmt &Body,
                                     Replacements Replaced);
  /// The same for the statements from the first of \p Tokens to the last.
  std::vector<std::string> copyLines(clang::SourceRange Tokens,
                                     Replacements Replaced = {});
  /// The text of \p E, in parentheses unless it can be a factor without them;
  /// or with \p InSum, the first term of a sum.
  std::string operand(const clang::Expr &E, bool InSum = false,
                      Replacements Replaced = {});
  /// \p Stem, or that with a number if the file of \p Near or this fix has such
  /// a word.
  std::string freshName(llvm::StringRef Stem, const clang::Stmt &Near);
  WrittenCode &code() const { return Code; }

  /// Lets the text of \p Call be edited where all of it is in a macro's
  /// argument. Each expansion of a dispatch macro's lambda wants the same edit.
  void allowInArgument(const clang::Expr &Call);

  void replace(clang::SourceRange Tokens, const llvm::Twine &Text);
  void insertBefore(clang::SourceRange Tokens, const llvm::Twine &Text);
  void insertAfter(clang::SourceRange Tokens, const llvm::Twine &Text);

  /// Deletes what follows the token \p Kept, up to and with \p Last.
  void removeAfter(clang::SourceLocation Kept, clang::SourceLocation Last);
  /// Deletes from \p First on, up to the token \p Kept.
  void removeBefore(clang::SourceLocation First, clang::SourceLocation Kept);
  /// With its semicolon; and with its line, if \p Text leaves that empty.
  void replaceStatement(const clang::Stmt &S, const llvm::Twine &Text);
  /// Indents the lines after that of \p After, up to the end of \p Last.
  void indent(const clang::Stmt &After, const clang::Stmt &Last);

  /// Each gets a line of its own, indented like the statement unless it is a
  /// directive. Before a loop, they go before the loop's pragma too. Each tab
  /// that starts a line is one more level.
  void addLinesBefore(const clang::Stmt &S, llvm::ArrayRef<std::string> Lines);
  /// Before the first statement of \p Block, which may come from a macro.
  void addLinesAtStart(const clang::CompoundStmt &Block,
                       llvm::ArrayRef<std::string> Lines);
  void addLinesAfter(const clang::Stmt &S, llvm::ArrayRef<std::string> Lines);
  /// Both; and braces around all if \p S is the lone body of an `if` or a loop.
  /// Where statements end together, surround the inner one first.
  void surround(const clang::Stmt &S, llvm::ArrayRef<std::string> Before,
                llvm::ArrayRef<std::string> After,
                const clang::ParentMap &Parents);
  /// Puts \p Lines in place of statements that stand in a block.
  void replaceByLines(clang::SourceRange Tokens,
                      llvm::ArrayRef<std::string> Lines);
  /// Puts \p Lines, in a block of their own, in place of the expression
  /// statement \p S.
  void replaceByBlock(const clang::Stmt &S, llvm::ArrayRef<std::string> Lines,
                      const clang::ParentMap &Parents);

  /// Deletes the count in the `#pragma unroll` that stands before \p Loop.
  void dropUnrollCount(const clang::Stmt &Loop);

  /// At the top of the file that has \p Use, unless it is included there.
  void include(llvm::StringRef Header, clang::SourceLocation Use);

  /// It has edits only if the proof stands.
  SharedRepair finish(const llvm::Twine &Description);

  /// The same for one that is proved of a whole kernel as it stands.
  SharedRepair finishKernel(const llvm::Twine &Description);

  /// An edit that cannot be made refuses it too.
  Proof Holds;

private:
  /// Offsets into a file's text.
  struct Span {
    clang::FileID File;
    llvm::StringRef Buffer;
    size_t Begin = 0, End = 0;

    size_t lineStart() const {
      return Buffer.take_front(Begin).find_last_of('\n') + 1;
    }
    llvm::StringRef indent() const {
      return Buffer.substr(lineStart()).take_while([](char C) {
        return C == ' ' || C == '\t';
      });
    }
    llvm::StringRef newline() const {
      return Buffer.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
    }
    /// Of a statement, whose range may stop short of its semicolon.
    size_t endWithSemicolon() const {
      const llvm::StringRef Rest = Buffer.substr(End).ltrim();
      return Rest.starts_with(";") && Buffer[End - 1] != ';'
                 ? Buffer.size() - Rest.size() + 1
                 : End;
    }
    /// The same, but after a comment that ends its line.
    size_t endWithComment() const;
    /// The line before, without its ending.
    llvm::StringRef lineAbove() const;
    /// One level of indentation. Finding it may read the whole file.
    llvm::StringRef level() const;
    /// \p Line with its indentation.
    std::string indented(llvm::StringRef Line) const;
    /// \p Lines so, each after a line ending.
    std::string onNewLines(llvm::ArrayRef<std::string> Lines) const;
  };

  std::optional<Span> spanOf(clang::SourceRange Tokens) const;
  /// The same, if it may be edited.
  std::optional<Span> locate(clang::SourceRange Tokens) const;
  /// The same, but the fix fails without it.
  std::optional<Span> need(clang::SourceRange Tokens);
  void addLinesBefore(clang::SourceRange Tokens,
                      llvm::ArrayRef<std::string> Lines);
  void edit(const Span &In, size_t Begin, size_t End, const llvm::Twine &Text);

  WrittenCode &Code;
  const clang::ASTContext &Context;
  std::vector<clang::FixItHint> Edits;
  /// The place in Edits of each range's, and the texts that it was given.
  llvm::DenseMap<clang::SourceRange, size_t> Edited;
  std::set<std::pair<size_t, std::string>> Texts;
  std::vector<Span> Allowed;
  llvm::StringSet<> Named;
  bool OfKernel = false;
};

/// \p Line, one level further in.
std::string deeper(const std::string &Line);

} // namespace warplint

#endif
