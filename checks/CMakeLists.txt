# An object library, so that linking it keeps the module's registration.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(warplint-checks OBJECT ${sources})
target_link_libraries(warplint-checks PUBLIC warplint-cost warplint-rewrite)
target_precompile_headers(warplint-checks PRIVATE <clang-tidy/ClangTidyCheck.h>)

add_library(warplint-tidy MODULE)
target_link_libraries(warplint-tidy PRIVATE warplint-checks)
