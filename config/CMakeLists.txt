find_library(CSV_LIBRARY csv REQUIRED)
find_library(YAML_LIBRARY yaml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(mimalloc REQUIRED)

# Each file in sets/ becomes a {"name", "contents"} pair in the program.
file(GLOB set_files CONFIGURE_DEPENDS sets/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${set_files})
foreach(set_file IN LISTS set_files)
  cmake_path(GET set_file STEM set_name)
  file(READ ${set_file} set_text)
  string(APPEND sets "{\"${set_name}\", R\"yaml(${set_text})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/sets.inc CONTENT "@sets@" @ONLY)

levin_library(config)
target_include_directories(levin_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(
  levin_config
  PUBLIC levin_interpreter Boost::json
  PRIVATE ${CSV_LIBRARY} ${YAML_LIBRARY} yaml-cpp mimalloc ${UNISTRING_LIBRARY})
