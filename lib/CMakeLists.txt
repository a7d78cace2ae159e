# One library a folder. Each may include only the folders that its line leads
# to; test/layout.py reads these lines and checks that.
add_library(warplint-libraries INTERFACE)
function(add_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(warplint-${name} STATIC ${sources})
  list(TRANSFORM ARGN PREPEND warplint-)
  target_link_libraries(warplint-${name} PUBLIC warplint-llvm ${ARGN})
  target_link_libraries(warplint-libraries INTERFACE warplint-${name})
endfunction()

add_layer(dialect)
add_layer(ast dialect)
add_layer(target)
add_layer(model ast target)
add_layer(host model)
add_layer(interpret host)
add_layer(cost interpret)
add_layer(rewrite model)

add_layer(project dialect target)
add_layer(report target)
add_layer(confirm report)

target_precompile_headers(warplint-dialect PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Lex/Preprocessor.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>)
foreach(name ast model host interpret cost rewrite project report confirm)
  target_precompile_headers(warplint-${name} REUSE_FROM warplint-dialect)
endforeach()
