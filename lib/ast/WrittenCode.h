// The user's code as it is written, with every branch of every `#if`.

#ifndef WARPLINT_AST_WRITTENCODE_H
#define WARPLINT_AST_WRITTENCODE_H

#include "clang/AST/ParentMap.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <vector>

namespace clang {
class ASTContext;
class DeclRefExpr;
class FunctionDecl;
class Preprocessor;
class VarDecl;
} // namespace clang

namespace warplint {

/// The syntax tree has one instantiation under one set of macros, and an edit
/// changes them all. So fixes ask this for what the tree leaves out.
class WrittenCode {
public:
  struct Directive {
    /// Of its `#`, and of the first token of code after it.
    unsigned Offset = 0, NextCode = 0;
    llvm::StringRef Name;
    /// The branches of `#if` in which it starts and ends.
    unsigned Before = 0, After = 0;
  };

  WrittenCode(clang::ASTContext &Context, clang::Preprocessor &PP)
      : Context(Context), PP(PP) {}

  /// Where \p Name is written in \p In. Nothing if a macro or an `#include`
  /// there could use it unseen.
  std::optional<std::vector<clang::SourceLocation>>
  mentions(llvm::StringRef Name, const clang::Stmt &In);

  /// The uses of \p Variable, if the tree has each one that is written.
  std::optional<llvm::SmallVector<const clang::DeclRefExpr *>>
  everyUse(const clang::VarDecl &Variable, const clang::FunctionDecl &In);

  /// Where \p File declares, specialises or instantiates a kernel \p Name.
  std::vector<clang::SourceLocation> kernelDeclarations(llvm::StringRef Name,
                                                        clang::FileID File);

  bool hasDirective(const clang::Stmt &In);
  bool inOneBranch(clang::SourceLocation A, clang::SourceLocation B);
  /// Whether \p Tokens use a macro that is defined in more than one way.
  bool meaningVaries(clang::SourceRange Tokens);

  /// The directives between \p At and the code before it.
  llvm::ArrayRef<Directive> directivesBefore(clang::SourceLocation At);
  /// Whether the code before \p At ends with `;`, `:` or a brace.
  bool startsStatement(clang::SourceLocation At);

  bool canInclude(llvm::StringRef Header) const;
  std::optional<unsigned> numberIn(llvm::StringRef Macro) const;
  const clang::ParentMap &parents(const clang::FunctionDecl &Function);

  clang::ASTContext &Context;

private:
  struct Word {
    unsigned Offset = 0;
    llvm::StringRef Text;
  };

  struct File {
    /// Outside directives, in order.
    std::vector<Word> Words, InKernelHeads;
    std::vector<unsigned> StatementStarts;
    std::vector<Directive> Directives;
    /// For each definition of a macro, the words that it adds.
    llvm::StringMap<std::vector<std::vector<llvm::StringRef>>> Macros;
  };

  /// What a stretch of one file holds.
  struct Stretch {
    llvm::StringMap<std::vector<clang::SourceLocation>> Written;
    llvm::StringSet<> FromMacros;
    bool Opaque = false, Varies = false, HasDirective = false;
  };

  const File &lex(clang::FileID Id);
  const Stretch &read(clang::SourceRange Tokens);
  void expand(llvm::StringRef Name, clang::FileID User, Stretch &Into);

  clang::Preprocessor &PP;
  std::map<clang::FileID, File> Files;
  std::map<std::pair<clang::SourceLocation, clang::SourceLocation>, Stretch>
      Stretches;
  std::map<const clang::FunctionDecl *, clang::ParentMap> Parents;
};

} // namespace warplint

#endif
