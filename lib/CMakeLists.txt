# One library a folder.
add_library(warplint-libraries INTERFACE)
file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM layers CMakeLists.txt)
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_library(warplint-${layer} STATIC ${sources})
  target_link_libraries(warplint-${layer} PUBLIC warplint-llvm)
  target_link_libraries(warplint-libraries INTERFACE warplint-${layer})
endforeach()

target_precompile_headers(warplint-analysis PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)
