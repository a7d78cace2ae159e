// Small questions about the syntax tree and its text.

#ifndef WARPLINT_AST_SOURCEQUERIES_H
#define WARPLINT_AST_SOURCEQUERIES_H

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

namespace warplint {

/// True for `__shared__`, also as the annotation that stands for it when
/// nvcc's dialect is parsed.
bool isSharedVariable(const clang::VarDecl &Variable);

/// True for `__constant__` that is written. Clang adds it to every constant.
bool isConstantVariable(const clang::VarDecl &Variable);

/// Whether calling \p Function reads one of the host's own clocks.
bool isHostClock(const clang::FunctionDecl &Function);

/// Whether \p D is in a system header.
bool isInLibrary(const clang::Decl &D);
/// Whether it is anywhere in namespace std.
bool isStandard(const clang::Decl &D);

/// Whether \p T is a record whose layout a library fixes, as curandState is.
bool isLibraryRecord(clang::QualType T);

std::optional<int64_t> integerConstant(const clang::Expr &E,
                                       const clang::ASTContext &Context);
/// The value of a `const` or `constexpr` integer with a constant initialiser.
std::optional<int64_t> constantValue(const clang::VarDecl &Variable);
/// The value of an lvalue that names such a variable, or a part of one.
std::optional<int64_t> namedConstant(const clang::Expr &LValue);

/// The function that such an lvalue points to, if it is a constant pointer.
const clang::FunctionDecl *namedFunction(const clang::Expr &LValue,
                                         const clang::ASTContext &Context);

/// The operand of a node that adds nothing at run time, such as parentheses.
const clang::Expr *transparentOperand(const clang::Expr &E);

/// Visits \p Root and all below it, in the order of the text.
void forEachNode(const clang::Stmt &Root,
                 llvm::function_ref<void(const clang::Stmt &)> Visit);

llvm::SmallVector<const clang::DeclRefExpr *>
usesOf(const clang::Decl &Variable, const clang::Stmt &In);

/// Equal for expressions that are written alike, with the same variables.
llvm::FoldingSetNodeID shapeOf(const clang::Stmt &S,
                               const clang::ASTContext &Context);

/// The variable that \p S names, but for parentheses and implicit conversions.
const clang::VarDecl *variableIn(const clang::Stmt &S);

/// The two parts of `&base[index]` or `base + index`; or nulls.
std::pair<const clang::Expr *, const clang::Expr *>
baseAndIndex(const clang::Expr &Pointer);

/// Null if \p Function has none.
const clang::ParmVarDecl *parameterNamed(llvm::StringRef Name,
                                         const clang::FunctionDecl &Function);

bool isLoop(const clang::Stmt &S);

/// \p S, or its only statement if it is a block of one.
const clang::Stmt *withoutBraces(const clang::Stmt *S);

/// The statement in \p In that declares \p Variable, or its form there.
const clang::DeclStmt *declarationOf(const clang::VarDecl &Variable,
                                     const clang::Stmt &In);

/// The variable that \p S declares, if it declares nothing else; or null.
const clang::VarDecl *loneVariableIn(const clang::Stmt *S);

/// The whole expression of which \p S is a part, or else \p S.
const clang::Stmt *outermostExpr(const clang::Stmt *S,
                                 const clang::ParentMap &Parents);

/// Whether the text at \p At, or the macro that it comes from, lies in \p S.
bool isWithin(clang::SourceLocation At, const clang::Stmt &S,
              const clang::ASTContext &Context);

/// Whether a statement can be put beside \p S.
bool standsInBlock(const clang::Stmt &S, const clang::ParentMap &Parents);

/// The one that precedes \p S in its block, or null.
const clang::Stmt *statementBefore(const clang::Stmt &S,
                                   const clang::ParentMap &Parents);

/// The `if (...)`, `else`, `for (...)` or `while (...)` whose whole body \p S
/// is, if any.
clang::SourceRange headOf(const clang::Stmt &S,
                          const clang::ParentMap &Parents);

/// Whether the value of the expression \p S is not used.
bool isStatement(const clang::Stmt &S, const clang::ParentMap &Parents);

/// The grid, block, shared bytes and stream of \p Launch; none if they did not
/// compile.
llvm::ArrayRef<const clang::Expr *>
chevronArguments(const clang::CUDAKernelCallExpr &Launch);

/// Whether nvcc gives \p Function to the host's compiler too.
bool isCompiledForHost(const clang::FunctionDecl &Function);

/// The text of \p S on one line, or "" if it is long or has none of its own.
std::string sourceText(const clang::Stmt &S, const clang::ASTContext &Context);

/// Whether \p E may be evaluated any number of times: it changes nothing, reads
/// nothing volatile, and calls only what lies behind `threadIdx.x` and its
/// like.
bool isPlain(const clang::Expr &E);

} // namespace warplint

#endif
