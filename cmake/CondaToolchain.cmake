# For 'tools/dev' with conda-forge's LLVM, which it has put in the build folder.

set(WARPLINT_CONDA ${CMAKE_BINARY_DIR}/llvm CACHE PATH "")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WARPLINT_CONDA)
set(CMAKE_C_COMPILER ${WARPLINT_CONDA}/bin/clang)
set(CMAKE_CXX_COMPILER ${WARPLINT_CONDA}/bin/clang++)
set(CMAKE_MAKE_PROGRAM ${WARPLINT_CONDA}/bin/ninja CACHE FILEPATH "")
set(CMAKE_PREFIX_PATH ${WARPLINT_CONDA})
set(LLVM_DIR ${WARPLINT_CONDA}/lib/cmake/llvm CACHE PATH "")
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
set(CMAKE_INSTALL_RPATH ${WARPLINT_CONDA}/lib)

# Where there is a g++, users' code and the harness's are built on its libraries.
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
if(libgcc)
  get_filename_component(gcc ${libgcc} DIRECTORY)
  set(CMAKE_C_FLAGS_INIT "--no-default-config --sysroot=/ --gcc-install-dir=${gcc}")
  set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
  set(WARPLINT_CLANG /usr/bin/clang++ CACHE FILEPATH "")
endif()
