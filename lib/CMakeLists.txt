foreach(layer analysis project report)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_library(warplint-${layer} STATIC ${sources})
  target_link_libraries(warplint-${layer} PUBLIC warplint-llvm)
endforeach()

target_precompile_headers(warplint-analysis PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)
