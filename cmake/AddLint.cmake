# warplint_add_lint(TARGET [OPTION...]) defines TARGET-warplint, which lints the
# CUDA sources of TARGET and fails on a finding. The options go to warplint.
function(warplint_add_lint target)
  set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  add_custom_target(${target}-warplint
    COMMAND warplint::warplint -p ${CMAKE_BINARY_DIR} ${ARGN}
            "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,\\.cuh?$>"
    WORKING_DIRECTORY ${folder}
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
endfunction()
