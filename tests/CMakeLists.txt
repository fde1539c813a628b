find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
# Writes the gzip files that the tests read.
find_package(ZLIB REQUIRED)
link_libraries(${ZLIB_LIBRARIES})

upsweep_find_sources(sources .)
add_executable(upsweep_tests ${sources})
target_include_directories(upsweep_tests PRIVATE .)
# The oracles gain little from more optimisation, and the build time doubles.
target_compile_options(upsweep_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
target_link_libraries(upsweep_tests PRIVATE upsweep_core hwy::hwy GTest::gmock GTest::gtest_main)
add_test(NAME primitives COMMAND upsweep_tests --gtest_brief=1)

# Built here only to be linted: the package test builds it against an installed copy.
add_subdirectory(${PROJECT_SOURCE_DIR}/samples/cpp sample EXCLUDE_FROM_ALL)
add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(package PROPERTIES
  ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
