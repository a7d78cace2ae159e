# Finds LLVM 22, and defines warplint-llvm: the settings for code built on it.

find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
find_path(WARPLINT_TIDY_INCLUDE clang-tidy/ClangTidyCheck.h
          PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
find_library(WARPLINT_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_library(WARPLINT_TIDY_LIBRARY clangTidy PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
if(NOT (LLVM_FOUND AND WARPLINT_TIDY_INCLUDE AND WARPLINT_CLANG_LIBRARY AND WARPLINT_TIDY_LIBRARY))
  message(FATAL_ERROR
    "warplint needs LLVM 22 with Clang's and clang-tidy's development files. "
    "'tools/dev build' installs them; or set LLVM_DIR.")
endif()
set(WARPLINT_CLANG ${LLVM_TOOLS_BINARY_DIR}/clang++ CACHE FILEPATH
    "Starts each translated command. It is never run, but the C++ library is sought from its folder")
set(WARPLINT_CLANG_HEADERS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
if(SKBUILD)
  set(WARPLINT_RESOURCE_DIR clang)
else()
  set(WARPLINT_RESOURCE_DIR ${WARPLINT_CLANG_HEADERS})
endif()

add_library(warplint-llvm INTERFACE)
target_include_directories(warplint-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(warplint-llvm INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib ${PROJECT_BINARY_DIR}/generated)
target_compile_options(warplint-llvm INTERFACE
  -Wall -Wextra -fno-exceptions -fvisibility-inlines-hidden
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<BOOL:${WARPLINT_WERROR}>:-Werror>
  # GCC reports these inside LLVM's own inline functions.
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull;-Wno-maybe-uninitialized>"
  # Moving an llvm::Error into an Expected is LLVM's idiom.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-redundant-move>
  # GCC takes the files of a unity build for headers.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
  # ccache can reuse only a precompiled header that has no time in it.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
if(WARPLINT_ASSERTIONS)
  target_compile_definitions(warplint-llvm INTERFACE WARPLINT_ASSERTIONS)
endif()
if(WARPLINT_SANITIZE)
  target_compile_options(warplint-llvm INTERFACE
    -fsanitize=${WARPLINT_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(warplint-llvm INTERFACE -fsanitize=${WARPLINT_SANITIZE})
endif()

# Programs link these. The plugin finds them in the clang-tidy that loads it.
add_library(warplint-clang INTERFACE)
if(SKBUILD)
  # lld takes what it needs from these, in any order.
  file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
  target_link_libraries(warplint-clang INTERFACE ${archives}
    ${LLVM_LIBRARY_DIR}/libz.a ${LLVM_LIBRARY_DIR}/libzstd.a -pthread dl rt)
else()
  target_link_libraries(warplint-clang INTERFACE
    ${WARPLINT_TIDY_LIBRARY} ${WARPLINT_CLANG_LIBRARY} LLVM)
endif()

# A program's code must be compiled as a library's to use that one's header.
function(reuse_precompiled_header program library)
  set_target_properties(${program} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${program} PRIVATE -fPIC)
  target_precompile_headers(${program} REUSE_FROM ${library})
endfunction()
