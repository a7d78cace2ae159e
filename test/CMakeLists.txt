find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
find_program(WARPLINT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR})
find_package(GTest QUIET)
if(NOT (Python3_FOUND AND WARPLINT_LIT AND GTest_FOUND))
  message(STATUS "The tests need Python, lit and GoogleTest; 'tools/dev test' installs them")
  return()
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${WARPLINT_LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(warplint-unit-tests ${sources})
target_link_libraries(warplint-unit-tests PRIVATE
  warplint-libraries warplint-clang GTest::gtest_main)
target_compile_definitions(warplint-unit-tests PRIVATE WARPLINT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
reuse_precompiled_header(warplint-unit-tests warplint-dialect)
add_test(NAME unit COMMAND warplint-unit-tests)

# Debian packs libFuzzer apart from Clang. The answer is not kept, since
# 'tools/dev test' may install it later.
set(instrument -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(CMAKE_REQUIRED_LINK_OPTIONS ${instrument})
include(CheckCXXSourceCompiles)
check_cxx_source_compiles([[extern "C" int LLVMFuzzerTestOneInput() { return 0; }]]
                          WARPLINT_HAS_FUZZER)
if(NOT WARPLINT_HAS_FUZZER)
  unset(WARPLINT_HAS_FUZZER CACHE)
else()
  set(parsers interpret/InlinePtx confirm/Profile flags/NvccFlags gate/Baseline gate/Severity
              finding/Fingerprint finding/Sources finding/Tier support/JsonInput support/Paths support/Text
              record/KernelNames record/Record record/RecordFile target/Gpu target/Ptxas trial/Cubin)
  list(TRANSFORM parsers REPLACE ".+" "../lib/\\0.cpp")
  add_executable(warplint-fuzz fuzz/Parsers.cpp ${parsers})
  target_compile_options(warplint-fuzz PRIVATE -O1 ${instrument})
  target_link_options(warplint-fuzz PRIVATE ${instrument})
  target_link_libraries(warplint-fuzz PRIVATE warplint-llvm warplint-clang)
endif()

find_package(CUDAToolkit 13 QUIET)
find_path(WARPLINT_CUPTI_INCLUDE cupti.h NO_DEFAULT_PATH
          PATHS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include)
if(CUDAToolkit_FOUND AND WARPLINT_CUPTI_INCLUDE)
  file(GLOB sources CONFIGURE_DEPENDS record/driver/*.cpp)
  add_library(warplint-stand-in MODULE ${sources})
  target_include_directories(warplint-stand-in SYSTEM PRIVATE
    ${CUDAToolkit_INCLUDE_DIRS} ${WARPLINT_CUPTI_INCLUDE})
  target_include_directories(warplint-stand-in PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(warplint-stand-in PRIVATE -Wall -Wextra $<$<BOOL:${WARPLINT_WERROR}>:-Werror>)
  target_link_libraries(warplint-stand-in PRIVATE dl)
endif()
