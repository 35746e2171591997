find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

levin_library(tools EXCLUDE main.cc)
target_link_libraries(
  levin_tools
  PUBLIC levin_scheduler levin_compress
  PRIVATE CLI11::CLI11 spdlog::spdlog ${UNISTRING_LIBRARY})

# Builds the text of FILE into the program, as the constant NAME in the header "tools/levin/FILE.h".
function(levin_embed name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT embedded/tools/levin/${file}.h @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace levin {
inline constexpr std::string_view @name@ = R"levin(@text@)levin";
}
]])
endfunction()

target_include_directories(levin_tools SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
levin_embed(kPythonHelpers export/python/helpers.py)
levin_embed(kPrologHelpers export/prolog/helpers.pl)
levin_embed(kReportPage report/page.html)
levin_embed(kReportStyle report/page.css)
levin_embed(kReportScript report/page.js)
levin_embed(kReportCards report/cards.js)
levin_embed(kReportCharts report/chart.js)

add_executable(levin main.cc)
target_link_libraries(levin PRIVATE levin_tools)
target_compile_definitions(levin PRIVATE LEVIN_VERSION="${PROJECT_VERSION}")
