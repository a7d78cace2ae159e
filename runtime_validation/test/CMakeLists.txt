find_package(GTest QUIET)
if(GTest_FOUND)
  add_executable(warplint-validate-tests
    CommandLineTest.cpp
    CountersTest.cpp
    ReportTest.cpp
    StatisticsTest.cpp
    VerdictTest.cpp)
  target_link_libraries(warplint-validate-tests PRIVATE
    warplint-validate-core GTest::gtest_main)
  add_test(NAME validate-logic COMMAND warplint-validate-tests)
else()
  message(STATUS "No GoogleTest found: warplint-validate-tests will not be built")
endif()

if(CMAKE_CUDA_COMPILER)
  add_executable(warplint-validate-faults FaultyCases.cu)
  target_link_libraries(warplint-validate-faults PRIVATE warplint-validate-runner)

  foreach(rdc true false)
    add_test(NAME validate-keep-links-rdc-${rdc}
      COMMAND ${CMAKE_CUDA_COMPILER} -rdc=${rdc} -Werror=all-warnings
              -I${public_headers} -o keep-rdc-${rdc}
              ${CMAKE_CURRENT_SOURCE_DIR}/KeepTypes.cu
              ${CMAKE_CURRENT_SOURCE_DIR}/KeepMain.cu)
  endforeach()
endif()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "No Python found: warplint-validate's script tests will not run")
  return()
endif()

add_test(NAME validate-drift
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/render_results.py --check)

function(add_script_test name suite)
  add_test(NAME validate-${name}
    COMMAND Python3::Interpreter -B -m unittest ${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(validate-${name} PROPERTIES
    ENVIRONMENT "WARPLINT_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endfunction()

add_script_test(rendering test_rendering)
add_script_test(merging test_merging)
if(CMAKE_CUDA_COMPILER)
  add_script_test(no-gpu test_command.NoGpu)
  add_script_test(listing test_command.Listing)
  add_script_test(bad-options test_command.BadOptions)
  add_script_test(faults-on-gpu test_command.Faults)
endif()
