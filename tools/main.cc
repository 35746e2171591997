#include <iostream>

#include "CLI/CLI.hpp"

int main(int argc, char** argv) {
  CLI::App app("Learns programs from examples.", "levin");
  app.set_version_flag("--version", "levin " LEVIN_VERSION);
  CLI11_PARSE(app, argc, argv);
}
