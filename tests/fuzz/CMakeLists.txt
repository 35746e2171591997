file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE levin_tools)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

target_compile_definitions(request_fuzzer
                           PRIVATE LEVIN_EXAMPLE_BANK="${PROJECT_SOURCE_DIR}/examples/bank")
