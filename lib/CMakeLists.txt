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

add_layer(support)
add_layer(dialect)
add_layer(ast dialect)
add_layer(target support)
add_layer(model ast target)
add_layer(host model)
add_layer(interpret host)
add_layer(prove model)
add_layer(rewrite prove)
add_layer(nvcc model)
add_layer(warp model)
add_layer(cost nvcc prove warp)
add_layer(finding target)
add_layer(engine cost finding interpret rewrite)

add_layer(flags target)
add_layer(frontend dialect flags)
add_layer(project frontend)
add_layer(driver engine project)
add_layer(gate driver)
add_layer(apply driver)
add_layer(output finding)
add_layer(confirm finding)

target_precompile_headers(warplint-dialect PRIVATE
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Lex/Preprocessor.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>)
foreach(name support ast model host interpret prove rewrite nvcc warp cost finding
             flags frontend project output confirm)
  target_precompile_headers(warplint-${name} REUSE_FROM warplint-dialect)
endforeach()
target_precompile_headers(warplint-engine PRIVATE <clang-tidy/ClangTidyCheck.h>)
foreach(name driver gate apply)
  target_precompile_headers(warplint-${name} REUSE_FROM warplint-engine)
endforeach()
