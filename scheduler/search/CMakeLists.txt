levin_library(search)
target_link_libraries(levin_search PUBLIC levin_interpreter PRIVATE ${UNISTRING_LIBRARY})
