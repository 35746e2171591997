cmake_minimum_required(VERSION 3.25)
project(
  levin
  VERSION 0.1.0
  DESCRIPTION "Learns programs from examples"
  LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1")
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target as a few large files")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20 CACHE STRING "Sources in each file of a unity build")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(LEVIN_TESTS "Build the tests" OFF)
option(LEVIN_BENCHMARKS "Build the Google Benchmark programs" OFF)
option(LEVIN_FUZZ "Build the libFuzzer programs; needs Clang" OFF)
option(LEVIN_WERROR "Treat warnings as errors" OFF)
set(LEVIN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# A build for the tests checks what the headers require.
if(LEVIN_TESTS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
else()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()
add_compile_options(-Wall -Wextra $<$<BOOL:${LEVIN_WERROR}>:-Werror>)
if(LEVIN_SANITIZE)
  add_compile_options(-fsanitize=${LEVIN_SANITIZE} -fno-sanitize-recover=all
                      $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  add_link_options(-fsanitize=${LEVIN_SANITIZE})
endif()
if(LEVIN_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# Makes the static library levin_NAME from the sources below the current folder, apart from the
# sub-folders and files listed after EXCLUDE.
function(levin_library name)
  cmake_parse_arguments(ARG "" "" "EXCLUDE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  foreach(excluded IN LISTS ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${excluded}(/|$)")
  endforeach()
  add_library(levin_${name} STATIC ${sources})
  target_include_directories(levin_${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()

# Each layer uses only those before it.
foreach(layer interpreter compress config bank scheduler tools)
  add_subdirectory(${layer})
endforeach()

if(LEVIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LEVIN_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
