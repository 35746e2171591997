find_library(UNISTRING_LIBRARY unistring REQUIRED)
find_library(PCRE2_LIBRARY pcre2-32 REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

levin_library(interpreter)
target_link_libraries(
  levin_interpreter
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::inlined_vector
         absl::strings Boost::headers fmt::fmt Threads::Threads
  PRIVATE absl::civil_time absl::time ${PCRE2_LIBRARY} ${UNISTRING_LIBRARY} ${XXHASH_LIBRARY})
