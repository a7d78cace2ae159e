include(${CMAKE_CURRENT_LIST_DIR}/warplintTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddLint.cmake)
