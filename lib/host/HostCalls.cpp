#include "host/HostCalls.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warplint {

/// Whether \p Callee only hands out what a smart pointer points to.
static bool isDereference(const FunctionDecl &Callee) {
  return Callee.getOverloadedOperator() == OO_Arrow ||
         Callee.getOverloadedOperator() == OO_Star;
}

static bool copiesOnDevice(const Stmt &Call) {
  bool Found = false;
  forEachNode(Call, [&](const Stmt &Part) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Part);
    Found |= Name && Name->getDecl()->getIdentifier() &&
             Name->getDecl()->getName() == "cudaMemcpyDeviceToDevice";
  });
  return Found;
}

StringRef runtimeName(const FunctionDecl &Callee) {
  StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  if (!Name.consume_back("_ptsz"))
    Name.consume_back("_ptds");
  return Name;
}

bool returnsAtOnce(const FunctionDecl &Callee, const Stmt &Call) {
  if (Callee.isTrivial() || Callee.getBuiltinID())
    return true;
  const std::string Name = Callee.isExternC()
                               ? runtimeName(Callee).str()
                               : Callee.getQualifiedNameAsString();
  // These run or wait for other code.
  if (isStandard(Callee))
    return isDereference(Callee) ||
           llvm::none_of(
               ArrayRef<StringRef>{"function", "thread", "invoke", "apply",
                                   "for_each", "future", "async", "_ptr",
                                   "wait", "call_once", "bind"},
               [&](StringRef Part) { return StringRef(Name).contains(Part); });
  if (Name == "cudaMemcpy" || Name == "cudaMemcpyAsync")
    return copiesOnDevice(Call);

  // On an H100, the CUDA calls among these return while a kernel runs, and
  // cudaFree does not. A query is left out, as a loop around it waits.
  static const llvm::Regex Returning(
      "^(dim3::dim3|min|max|nvtx.*|cuda((Get|PeekAt)LastError|GetError.*|"
      "Memset(Async)?|MemGetInfo|Malloc(Host|Managed|Async)?|FreeAsync|"
      "[GS]etDevice(Count|Properties.*)?|DeviceGetAttribute|Func[GS]et.*|"
      "Occupancy.*|Stream(Create.*|Destroy|WaitEvent)|"
      "Event(Create.*|Record.*|Destroy)))$");
  const SourceManager &Sources = Callee.getASTContext().getSourceManager();
  return Returning.match(Name) ||
         (Callee.isExternC() &&
          llvm::is_contained({"stdio.h", "stdio2.h", "stdlib.h", "string.h",
                              "ctype.h", "mathcalls.h"},
                             llvm::sys::path::filename(Sources.getFilename(
                                 Sources.getFileLoc(Callee.getLocation())))));
}

bool isLaunchCall(const FunctionDecl &Callee) {
  return Callee.getIdentifier() && Callee.getName().starts_with("cudaLaunch") &&
         Callee.getName().contains("Kernel");
}

static bool isReassigned(const VarDecl &Pointer, const FunctionDecl &In) {
  size_t Reads = 0;
  forEachNode(*In.getBody(), [&](const Stmt &S) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
        Cast && Cast->getCastKind() == CK_LValueToRValue)
      if (const auto *Name =
              dyn_cast<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()))
        Reads += Name->getDecl() == &Pointer;
  });
  return Reads != usesOf(Pointer, *In.getBody()).size();
}

const CXXRecordDecl *dynamicClass(const Expr &Object,
                                  const FunctionDecl &Caller,
                                  const CXXRecordDecl *This) {
  constexpr unsigned MaxAliases = 8;
  const Expr *E = &Object;
  for (unsigned I = 0; E && I < MaxAliases; ++I) {
    E = E->IgnoreParenCasts();
    if (isa<CXXThisExpr>(E))
      return This;
    if (const auto *New = dyn_cast<CXXNewExpr>(E))
      return New->getAllocatedType()->getAsCXXRecordDecl();
    if (const auto *Unary = dyn_cast<UnaryOperator>(E);
        Unary && !Unary->isIncrementDecrementOp()) {
      E = Unary->getSubExpr();
      continue;
    }
    const auto *Named =
        dyn_cast_or_null<ValueDecl>(E->getReferencedDeclOfCallee());
    if (!isa_and_nonnull<VarDecl, FieldDecl>(Named))
      return nullptr;
    if (const CXXRecordDecl *Class = Named->getType()->getAsCXXRecordDecl())
      return Class;
    const auto *Alias = dyn_cast<VarDecl>(Named);
    if (!Alias || !Alias->isLocalVarDecl() ||
        (!Alias->getType()->isReferenceType() && isReassigned(*Alias, Caller)))
      return nullptr;
    E = Alias->getInit();
  }
  return nullptr;
}

} // namespace warplint
