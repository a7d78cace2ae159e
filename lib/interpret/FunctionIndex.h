// Facts about functions that every kernel of a unit can share.

#ifndef WARPLINT_INTERPRET_FUNCTIONINDEX_H
#define WARPLINT_INTERPRET_FUNCTIONINDEX_H

#include "dialect/ParseLog.h"
#include "interpret/Builtins.h"
#include "interpret/InlinePtx.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <unordered_map>

namespace warplint {

struct FunctionInfo {
  Builtin Meaning;
  /// The declaration that has the body, if the model can follow it.
  const clang::FunctionDecl *Definition = nullptr;
  /// Why a body that exists cannot be followed.
  std::string Problem;
  bool InSystemHeader = false;
  /// Labels that a later `goto` jumps back to.
  llvm::SmallPtrSet<const clang::LabelDecl *, 2> LoopLabels;
  /// For a lambda's body, where the closure keeps each capture.
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
};

class FunctionIndex {
public:
  explicit FunctionIndex(const ParseLog &Log) : Log(Log) {}

  const FunctionInfo &operator[](const clang::FunctionDecl &Function);
  const PtxSummary &ptxOf(const clang::GCCAsmStmt &Asm);

private:
  const ParseLog &Log;
  std::unordered_map<const clang::FunctionDecl *, FunctionInfo> Infos;
  /// By their text.
  llvm::StringMap<PtxSummary> Assembly;
};

} // namespace warplint

#endif
