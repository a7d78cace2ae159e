#include "checks/divergent-constant-load/Device.h"
#include "rewrite/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace warplint {

SharedRepair makeDevice(const VarDecl &Table, WrittenCode &Code) {
  const SourceManager &Sources = Code.Context.getSourceManager();
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const SourceLocation At = Table.getLocation();
  const SourceLocation Word =
      Sources.getExpansionLoc(Table.getAttr<CUDAConstantAttr>()->getLocation());
  Holds.require(
      !Table.getPreviousDecl() && Table.getMostRecentDecl() == &Table &&
          !Table.hasExternalStorage() &&
          !(Table.isExternallyVisible() && Code.numberIn("__CUDACC_RDC__")),
      At, "it may be declared elsewhere too");
  Holds.require(Edits.text(Word) == "__constant__", At,
                "a macro declares it __constant__");
  for (const Decl *Other : Table.getDeclContext()->noload_decls())
    if (const auto *Mark = Other->getAttr<CUDAConstantAttr>();
        Mark && Other != &Table && !Mark->isImplicit())
      Holds.require(Sources.getExpansionLoc(Mark->getLocation()) != Word, At,
                    "its declaration has other variables too");
  const auto *Device = Table.getAttr<CUDADeviceAttr>();
  Holds.require(!Device || Device->isImplicit(), At,
                "it is declared __device__ too");
  Edits.replace(Word, "__device__");
  return Edits.finish("declare '" + Table.getName() + "' __device__");
}

} // namespace warplint
