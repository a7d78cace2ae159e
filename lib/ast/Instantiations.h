// Questions about templates and their instantiations.

#ifndef WARPLINT_AST_INSTANTIATIONS_H
#define WARPLINT_AST_INSTANTIATIONS_H

#include "clang/AST/DeclTemplate.h"

namespace warplint {

/// Whether \p Accept holds for a class among the template arguments of \p
/// Function or of its class, or among theirs.
bool anyArgumentClass(
    const clang::FunctionDecl &Function,
    llvm::function_ref<bool(const clang::CXXRecordDecl &)> Accept);

/// Whether \p Function is instantiated for one of the user's classes or
/// lambdas.
bool mentionsUserType(const clang::FunctionDecl &Function);

/// The definition whose text \p Function has: its template's, or its own.
const clang::FunctionDecl &writtenForm(const clang::FunctionDecl &Function);

/// That, and then each of its instantiations that has a body.
llvm::SmallVector<const clang::FunctionDecl *>
formsOf(const clang::FunctionDecl &Function);

/// For a lambda, the function that it stands in.
const clang::FunctionDecl &
outermostFunction(const clang::FunctionDecl &Function);

/// As in "scale<float, 4>".
std::string nameWithArguments(const clang::FunctionDecl &Function);

/// Names \p Function alike in every unit; "" if no other unit can name it.
std::string symbolOf(const clang::FunctionDecl &Function);

/// As the device code has it.
std::string mangledName(const clang::FunctionDecl &Kernel);

} // namespace warplint

#endif
