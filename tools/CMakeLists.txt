# `warplint explain` and SARIF's rule help print the manual's own pages.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(table "")
foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME_WE)
  file(READ ${page} text)
  string(APPEND table "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/Pages.inc CONTENT "@table@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS warplint/*.cpp)
add_executable(warplint ${sources})
target_link_libraries(warplint PRIVATE
  warplint-checks warplint-libraries warplint-clang)

add_dependencies(warplint warplint-inject)
reuse_precompiled_header(warplint warplint-engine)

add_subdirectory(editors)
