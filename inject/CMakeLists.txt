# The CUDA driver loads this into the user's program. It must bring no library
# of its own there, and export nothing but its entry.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warplint-inject MODULE ${sources} ../lib/wire/Socket.cpp)
target_include_directories(warplint-inject PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib)
target_compile_options(warplint-inject PRIVATE -Wall -Wextra -fvisibility=hidden
  $<$<BOOL:${WARPLINT_WERROR}>:-Werror>)
target_link_options(warplint-inject PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map,-z,defs,-z,nodelete)
target_link_libraries(warplint-inject PRIVATE -pthread dl)
