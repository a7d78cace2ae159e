// The user's code as it is written, with every branch of every `#if`.

#ifndef WARPLINT_AST_WRITTENCODE_H
#define WARPLINT_AST_WRITTENCODE_H

#include "clang/AST/ParentMap.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace warplint {

/// The syntax tree has one instantiation under one set of macros, and an edit
/// changes them all. So fixes ask this for what the tree leaves out.
class WrittenCode {
public:
  struct Directive {
    /// Of its `#`, and of the first token of code after it.
    unsigned Offset = 0, NextCode = 0;
    /// Its first two words, as in "pragma" and "unroll".
    llvm::StringRef Name, Topic;
    /// The branches of `#if` in which it starts and ends.
    unsigned Before = 0, After = 0;
  };

  WrittenCode(clang::ASTContext &Context, clang::Preprocessor &PP)
      : Context(Context), PP(PP) {}

  /// Where \p Name is written in \p In. Nothing if a macro or an `#include`
  /// there could use it unseen.
  std::optional<std::vector<clang::SourceLocation>>
  mentions(llvm::StringRef Name, const clang::Stmt &In);

  /// Whether \p Tokens have \p Word in some build.
  bool mayHave(llvm::StringRef Word, clang::SourceRange Tokens);

  /// Where \p File has \p Name outside directives.
  llvm::ArrayRef<clang::SourceLocation> placesOf(llvm::StringRef Name,
                                                 clang::FileID File);
  /// From the word at \p At to the last before a `;` or a brace.
  clang::SourceRange restOfStatement(clang::SourceLocation At);

  /// Where \p File declares, specialises or instantiates a kernel \p Name.
  std::vector<clang::SourceLocation> kernelDeclarations(llvm::StringRef Name,
                                                        clang::FileID File);

  bool hasDirective(const clang::Stmt &In);
  bool inOneBranch(clang::SourceLocation A, clang::SourceLocation B);
  /// Whether other macros could drop or replace the text at \p At, and leave
  /// that at \p Use.
  bool isConditional(clang::SourceLocation At, clang::SourceLocation Use) {
    return isConditional(At, Use, nullptr);
  }
  /// Whether \p Tokens have an `#if`, or use a macro that another build may
  /// define in another way.
  bool meaningVaries(clang::SourceRange Tokens);
  /// The same, but a macro that is always a constant does not count.
  bool codeVaries(clang::SourceRange Tokens);
  /// Nor does a `#define` there, which matters only to text that is moved.
  bool codeVariesInPlace(clang::SourceRange Tokens);
  /// Whether the file of \p Use includes \p Header before it, under any macros.
  bool includesBefore(llvm::StringRef Header, clang::SourceLocation Use);

  /// The directives between \p At and the code before it.
  llvm::ArrayRef<Directive> directivesBefore(clang::SourceLocation At);
  /// Whether the code before \p At ends with `;`, `:` or a brace.
  bool startsStatement(clang::SourceLocation At);

  bool canInclude(llvm::StringRef Header) const;
  std::optional<unsigned> numberIn(llvm::StringRef Macro) const;
  const clang::ParentMap &parents(const clang::FunctionDecl &Function);
  /// In a template, the expressions whose type depends on its arguments, and
  /// the names of such variables.
  const llvm::DenseSet<clang::SourceRange> &
  dependentRanges(const clang::FunctionDecl &Template);

  clang::ASTContext &Context;

private:
  struct Word {
    unsigned Offset = 0;
    llvm::StringRef Text;
  };

  /// Is known by one more than the offset of its directive.
  struct Branch {
    unsigned Parent = 0, End = UINT_MAX;
    bool HasSibling = false;
    std::vector<llvm::StringRef> Tests;
  };

  struct Macro {
    unsigned Offset = 0;
    /// Those that it adds to its user's.
    std::vector<llvm::StringRef> Words;
    /// Its tokens, from its name on.
    std::string Text;
    /// It has no parameter or semicolon.
    bool IsExpression = false;
  };

  struct File {
    /// Outside directives, in order.
    std::vector<Word> Words, InKernelHeads;
    std::vector<unsigned> StatementStarts;
    std::vector<Directive> Directives;
    std::map<unsigned, Branch> Branches;
    llvm::StringMap<std::vector<Macro>> Macros;
    /// Of Words, once it is asked for.
    llvm::StringMap<std::vector<clang::SourceLocation>> Places;

    unsigned branchAt(unsigned Offset) const;
  };

  /// What a stretch of one file holds.
  struct Stretch {
    llvm::StringMap<std::vector<clang::SourceLocation>> Written;
    llvm::StringSet<> FromMacros;
    bool Opaque = false, HasDirective = false, HasCondition = false;
    bool NumbersVary = false, CodeVaries = false;
  };

  File &lex(clang::FileID Id);
  using FileTest = llvm::function_ref<bool(clang::FileID)>;
  /// Whether the directives from \p Begin to \p End lead to a header of the
  /// user's that \p Differs.
  bool mayInclude(clang::FileID Id, unsigned Begin, unsigned End,
                  FileTest Differs, llvm::DenseSet<clang::FileID> &Seen);
  /// Whether a branch beside \p Own does.
  bool siblingsInclude(clang::FileID Id, unsigned Own, FileTest Differs);
  /// With \p Differs, other branches may include other headers than that of \p
  /// At.
  bool isConditional(clang::SourceLocation At, clang::SourceLocation Use,
                     FileTest Differs);
  const Stretch &read(clang::SourceRange Tokens);
  /// The user's definitions of \p Name, in any branch.
  std::vector<std::pair<clang::FileID, const Macro *>>
  definitionsOf(llvm::StringRef Name, clang::SourceLocation Use);
  bool isConstant(llvm::StringRef Name, clang::SourceLocation Use,
                  unsigned Depth = 0);
  void expand(llvm::StringRef Name, clang::SourceLocation Use, Stretch &Into);

  clang::Preprocessor &PP;
  std::map<clang::FileID, File> Files;
  std::map<std::pair<clang::SourceLocation, clang::SourceLocation>, Stretch>
      Stretches;
  std::map<const clang::FunctionDecl *, clang::ParentMap> Parents;
  std::map<const clang::FunctionDecl *, llvm::DenseSet<clang::SourceRange>>
      Dependent;
};

} // namespace warplint

#endif
