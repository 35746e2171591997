find_package(GTest REQUIRED)
include(GoogleTest)

# Makes the program NAME_test from the sources below FOLDER, apart from the sub-folder EXCLUDE.
function(levin_test name folder)
  cmake_parse_arguments(ARG "" "EXCLUDE" "" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "/${folder}/${ARG_EXCLUDE}/")
  endif()
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE levin_${name} GTest::gmock_main)
  # The code under test is optimised; the tests themselves only need to compile quickly.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

levin_test(interpreter interpreter)
levin_test(compress compress)
levin_test(config config)
levin_test(bank bank)
levin_test(search scheduler/search)
levin_test(scheduler scheduler EXCLUDE search)
levin_test(tools tools)

add_dependencies(tools_test levin)
set_source_files_properties(
  tools/harness/process.cc
  PROPERTIES COMPILE_DEFINITIONS
             "LEVIN_PROGRAM=\"$<TARGET_FILE:levin>\";LEVIN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

target_sources(config_test PRIVATE tools/harness/temp_bank.cc)
target_sources(bank_test PRIVATE tools/harness/temp_bank.cc)

# The report in a browser, and the Python client.
foreach(name report client)
  add_test(NAME tools.${name}
           COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/tools/${name}/${name}_test.py)
  set_property(
    TEST tools.${name}
    PROPERTY ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:levin>
             PYTHONPATH=set:${PROJECT_SOURCE_DIR}/tools/client)
endforeach()
