// Instantiates a kernel template that the unit itself does not.

#ifndef WARPLINT_INTERPRET_TRIALS_H
#define WARPLINT_INTERPRET_TRIALS_H

#include "clang/AST/DeclTemplate.h"

namespace clang {
class Sema;
} // namespace clang

namespace warplint {

struct Trial {
  /// Null if no likely arguments compile.
  const clang::FunctionDecl *Instance = nullptr;
  /// If numbers were guessed, an instance with other ones. What only one of the
  /// two shows is due to the guess.
  const clang::FunctionDecl *Witness = nullptr;
};

/// Guesses from each parameter's kind and name. No error is reported.
Trial tryTemplate(const clang::FunctionDecl &Pattern, clang::Sema &Semantics);

} // namespace warplint

#endif
