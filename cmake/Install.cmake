# The installed tree, the wheel and the .deb. The folders' names are fixed, since the
# programs look for ../share/warplint.

set_target_properties(warplint-keep PROPERTIES EXPORT_NAME keep)
install(TARGETS warplint warplint-keep EXPORT warplintTargets RUNTIME DESTINATION bin)
install(TARGETS warplint-inject DESTINATION lib)
if(SKBUILD)
  install(DIRECTORY ${WARPLINT_CLANG_HEADERS}/include DESTINATION share/warplint/clang)
  install(DIRECTORY ${LLVM_LIBRARY_DIR}/../notices/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
else()
  install(TARGETS warplint-tidy DESTINATION lib)
endif()
# The harness finds keep.cuh beside its own folder.
install(DIRECTORY runtime_validation include DESTINATION share/warplint/harness
        PATTERN test EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY share/ DESTINATION share/warplint PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/warplint)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/warplint)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(warplintConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT warplintTargets NAMESPACE warplint:: DESTINATION lib/cmake/warplint)
install(FILES cmake/warplintConfig.cmake cmake/AddLint.cmake
              ${PROJECT_BINARY_DIR}/warplintConfigVersion.cmake
        DESTINATION lib/cmake/warplint)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The warplint project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Parsing needs Clang's own headers, and the C++ library's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, g++ | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-22, git")
include(CPack)
