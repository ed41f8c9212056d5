find_package(GTest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cc)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE cli GTest::gmock_main)
# Optimising test bodies would double the build and speed up nothing that matters.
target_compile_options(unit_tests PRIVATE -O0 -U_FORTIFY_SOURCE)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

set(PLIMSOLL_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python that has pytest, PyYAML and Selenium")
add_test(NAME end-to-end COMMAND ${PLIMSOLL_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
set_tests_properties(end-to-end PROPERTIES ENVIRONMENT PLIMSOLL=$<TARGET_FILE:plimsoll> TIMEOUT 3600)

add_subdirectory(fuzz)
