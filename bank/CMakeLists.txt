find_package(SQLite3 REQUIRED)

levin_library(bank)
target_link_libraries(
  levin_bank
  PUBLIC levin_config
  PRIVATE SQLite::SQLite3)
