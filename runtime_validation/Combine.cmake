# nvcc spends seconds on the headers of each file that it compiles, and far less
# on a case's own code, so many files are compiled as one.

# Writes generated/NAME.cu, which includes each of the given files in a
# namespace of its own, and sets the variable NAME to the files to compile.
function(combine_sources name)
  set(unit ${PROJECT_BINARY_DIR}/generated/${name}.cu)
  set(units ${unit})
  set(headers "")
  set(bodies "")
  foreach(source IN LISTS ARGN)
    # Sharing a constant bank moves a table, which changes the kernels' code.
    file(STRINGS ${source} constants REGEX "^[^/]*__constant__")
    if(constants)
      list(APPEND units ${source})
      continue()
    endif()
    # Headers go first, so that their guards keep them out of the namespaces.
    file(STRINGS ${source} includes REGEX "^#include ")
    list(APPEND headers ${includes})
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${path} scope)
    string(APPEND bodies "namespace ${scope} {\n#include \"${path}\"\n}\n")
  endforeach()
  list(REMOVE_DUPLICATES headers)
  list(JOIN headers "\n" headers)

  file(CONFIGURE OUTPUT ${unit} CONTENT "@headers@\n\n@bodies@" @ONLY)
  # An edit can add a header or a constant.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${name} ${units} PARENT_SCOPE)
endfunction()
