# The GPU harness. It builds as part of warplint, and alone with only nvcc.
cmake_minimum_required(VERSION 3.22)
project(warplint-validate LANGUAGES CXX)

option(WARPLINT_WERROR "Treat compiler warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
get_filename_component(public_headers ../include ABSOLUTE)

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY ${public_headers}/ TYPE INCLUDE)
endif()

add_library(warplint-validate-core STATIC
  core/Catalog.cpp
  core/Counters.cpp
  core/Json.cpp
  core/JsonReport.cpp
  core/Options.cpp
  core/OutputFile.cpp
  core/Statistics.cpp
  core/TextReport.cpp
  core/Verdict.cpp)
target_include_directories(warplint-validate-core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(warplint-validate-core PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
if(WARPLINT_WERROR)
  target_compile_options(warplint-validate-core PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  # The default architecture is nvcc's oldest, with PTX for every newer GPU.
  enable_language(CUDA)

  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  string(STRIP "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${build_type}}" cuda_flags)
  configure_file(BuildInfo.h.in generated/BuildInfo.h @ONLY)

  # The whole program but for its cases, which register themselves.
  add_library(warplint-validate-runner OBJECT Main.cpp gpu/All.cu)
  target_include_directories(warplint-validate-runner
    PUBLIC ${public_headers}
    PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_link_libraries(warplint-validate-runner PUBLIC warplint-validate-core)

  # Only a debug build gives an array that nothing reads a stack frame.
  set(debug_case ${PROJECT_SOURCE_DIR}/cases/local-array/unread-array.cu)
  file(GLOB cases CONFIGURE_DEPENDS cases/*/*.cu)
  file(GLOB sweeps CONFIGURE_DEPENDS sweeps/*.cu)
  list(REMOVE_ITEM cases ${debug_case})
  include(Combine.cmake)
  combine_sources(all_cases ${cases})
  combine_sources(all_sweeps ${sweeps})

  set(experiments ${all_cases} ${all_sweeps} ${debug_case})
  add_executable(warplint-validate ${experiments})
  target_link_libraries(warplint-validate PRIVATE warplint-validate-runner)
  install(TARGETS warplint-validate)

  # Unused variables (177, 550) are the point of several flagged kernels.
  set_property(SOURCE ${experiments}
               PROPERTY COMPILE_OPTIONS -diag-suppress=177,550)
  set_property(SOURCE ${debug_case} APPEND PROPERTY COMPILE_OPTIONS -G)
elseif(PROJECT_IS_TOP_LEVEL)
  message(FATAL_ERROR "warplint-validate needs nvcc: install the CUDA toolkit, "
                      "and put nvcc on PATH or set CMAKE_CUDA_COMPILER")
else()
  message(STATUS "No nvcc found: warplint-validate will not be built")
endif()

# An installed copy has no tests.
if(EXISTS ${PROJECT_SOURCE_DIR}/test)
  add_subdirectory(test)
endif()
