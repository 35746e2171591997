levin_library(compress)
target_link_libraries(levin_compress PUBLIC absl::flat_hash_map absl::function_ref Threads::Threads)
