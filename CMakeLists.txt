cmake_minimum_required(VERSION 3.22)
if(SKBUILD)
  include(cmake/WheelToolchain.cmake)
endif()
# LLVM's package needs C to find its own dependencies.
project(warplint VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Finds CUDA bugs and slow code in source code")

option(WARPLINT_WERROR "Treat compiler warnings as errors" OFF)
option(WARPLINT_ASSERTIONS "Verify every kernel model" OFF)
option(WARPLINT_UNITY "Compile each library as one unit, for a quicker first build" ON)
option(WARPLINT_TESTS "Build the tests and the GPU harness" ${PROJECT_IS_TOP_LEVEL})
set(WARPLINT_SANITIZE "" CACHE STRING "Sanitizers for the linter, as in address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Llvm.cmake)

configure_file(cmake/Config.h.in generated/Config.h @ONLY)

# The programs find these beside themselves, in the build tree as when installed.
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/share share/*)
foreach(file IN LISTS data)
  configure_file(share/${file} share/warplint/${file} COPYONLY)
endforeach()

# Inside another project, the linter is built only when a lint target needs it.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(on_demand EXCLUDE_FROM_ALL)
  if(NOT CMAKE_BUILD_TYPE)
    add_compile_options(-O2)
  endif()
endif()
# Most of a small file's time, in the compiler and in clang-tidy, goes to LLVM's headers.
set(CMAKE_UNITY_BUILD ${WARPLINT_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(inject ${on_demand})
add_subdirectory(lib ${on_demand})
add_subdirectory(checks ${on_demand})
add_subdirectory(tools ${on_demand})

add_library(warplint-keep INTERFACE)
target_include_directories(warplint-keep INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
add_library(warplint::keep ALIAS warplint-keep)
add_executable(warplint::warplint ALIAS warplint)
include(cmake/AddLint.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(WARPLINT_TESTS)
  enable_testing()
  add_subdirectory(test)
  # The harness is tested as it builds alone.
  set(CMAKE_UNITY_BUILD OFF)
  add_subdirectory(runtime_validation)
endif()
