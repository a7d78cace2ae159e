# Each program is a stock main from LLVM's static libraries, with the checks
# linked in. One whose libraries are absent is left out.

add_library(warplint-open-files OBJECT OpenFiles.cpp)
target_link_libraries(warplint-open-files PUBLIC warplint-llvm)
target_precompile_headers(warplint-open-files REUSE_FROM warplint-engine)
file(GLOB modules ${LLVM_LIBRARY_DIR}/libclangTidy*Module.a)

function(add_editor_program name source)
  set(libraries ${ARGN} clangTidy clangTidyUtils clangIncludeCleaner clangQuery)
  list(TRANSFORM libraries REPLACE ".+" "${LLVM_LIBRARY_DIR}/lib\\0.a")
  foreach(library IN LISTS libraries)
    if(NOT EXISTS ${library})
      message(STATUS "No ${library} found: ${name} will not be built")
      return()
    endif()
  endforeach()

  add_executable(${name} ${source})
  reuse_precompiled_header(${name} warplint-engine)
  # clangd's refactorings register themselves, and nothing refers to them.
  list(TRANSFORM libraries REPLACE ".*Tweaks.a" "-Wl,--whole-archive;\\0;-Wl,--no-whole-archive")
  target_link_libraries(${name} PRIVATE
    warplint-open-files warplint-checks warplint-libraries
    -Wl,--start-group ${libraries} ${modules} -Wl,--end-group warplint-clang)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} symbols REGEX "^#define [A-Z_]+ \"_Z")
  list(TRANSFORM symbols REPLACE ".*\"(.*)\"" "LINKER:--wrap=\\1")
  target_link_options(${name} PRIVATE ${symbols})
  install(TARGETS ${name} DESTINATION bin)
endfunction()

add_editor_program(warplint-clang-tidy ClangTidy.cpp clangTidyMain)
add_editor_program(warplint-clangd Clangd.cpp
  clangdMain clangDaemon clangDaemonTweaks clangdSupport)
