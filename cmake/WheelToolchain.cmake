# A wheel is built with conda-forge's LLVM, which has static libraries and needs
# only an old C library. This runs before project().

set(prefix ${CMAKE_BINARY_DIR}/llvm)
execute_process(
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/../tools/wheel/toolchain.py ${prefix}
  COMMAND_ERROR_IS_FATAL ANY)
set(CMAKE_C_COMPILER ${prefix}/bin/clang)
set(CMAKE_CXX_COMPILER ${prefix}/bin/clang++)
set(CMAKE_PREFIX_PATH ${prefix})
set(LLVM_DIR ${prefix}/lib/cmake/llvm CACHE PATH "")
set(WARPLINT_CLANG /usr/bin/clang++ CACHE FILEPATH "")
set(CMAKE_SKIP_RPATH ON)
add_compile_options(-ffunction-sections -fdata-sections
  -ffile-prefix-map=${CMAKE_SOURCE_DIR}=. -ffile-prefix-map=${CMAKE_BINARY_DIR}=build)
# The compiler's own configuration would add its folder to the run path.
add_link_options(-fuse-ld=lld --no-default-config
  --sysroot=${prefix}/x86_64-conda-linux-gnu/sysroot
  -static-libstdc++ -static-libgcc LINKER:--gc-sections,--icf=safe)
