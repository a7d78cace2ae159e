# An object library, so that linking it keeps the module's registration.
file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_library(warplint-checks OBJECT ${sources})
target_link_libraries(warplint-checks PUBLIC warplint-engine)
target_precompile_headers(warplint-checks REUSE_FROM warplint-engine)

add_library(warplint-tidy MODULE)
target_link_libraries(warplint-tidy PRIVATE warplint-checks)
