// What went wrong while a unit was parsed, which its AST does not show.

#ifndef WARPLINT_DIALECT_PARSELOG_H
#define WARPLINT_DIALECT_PARSELOG_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringMap.h"
#include <memory>
#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
class IdentifierInfo;
class Preprocessor;
class Sema;
} // namespace clang

namespace warplint {

/// Has \p PP treat macros as nvcc does.
void preprocessLikeNvcc(clang::Preprocessor &PP);

struct ParseError {
  clang::SourceLocation Location;
  std::string Message;
};

struct ParseLog {
  /// Tokens up to a `;` or a brace, with macros expanded.
  struct Statement {
    clang::SourceRange Tokens;
    bool Launches = false;
  };
  /// A name that `<`, `<<<` or `(` follows.
  struct Word {
    const clang::IdentifierInfo *Name = nullptr;
    clang::SourceLocation Location;
    size_t Statement = 0;
  };

  std::vector<ParseError> Errors;
  /// The Message is the header's name.
  std::vector<ParseError> MissingHeaders;
  /// The folders in which those were looked for.
  std::vector<std::string> SearchPath;
  /// Those of Errors that say why a file could not be read.
  std::vector<ParseError> UnreadFiles;
  /// Those of Errors that are the project's own `#error`. A library's is often
  /// about Clang, and costs no code.
  std::vector<ParseError> Refusals;
  /// Every use of `__global__`, to find kernels that left no declaration.
  std::vector<clang::SourceLocation> KernelKeywords;
  /// Of the user's files, to find templates that left no instantiation.
  std::vector<Statement> Statements;
  std::vector<Word> Words;
  /// The command's `-D` macros, some of which stand for nvcc's options.
  llvm::StringMap<std::string> Defines;
  /// Of the parse, which gives its clients no other way to it. May be null.
  clang::Sema *Semantics = nullptr;

  /// Starts a log of what \p PP goes on to parse. It also joins split chevrons,
  /// and makes no error fatal, since a fatal error silently ends template
  /// instantiation.
  static std::shared_ptr<ParseLog> attach(clang::Preprocessor &PP);

  /// The first error inside the definition of \p Function, if any.
  const ParseError *errorIn(const clang::FunctionDecl &Function) const;

  /// The first error for which Clang dropped a statement of \p Function. What
  /// is left of such a body may mean something else.
  const ParseError *lostStatementIn(const clang::FunctionDecl &Function) const;
};

} // namespace warplint

#endif
