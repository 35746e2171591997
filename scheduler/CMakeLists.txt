levin_library(judge EXCLUDE cluster engine learning search work)
target_link_libraries(levin_judge PUBLIC levin_interpreter PRIVATE ${UNISTRING_LIBRARY})

levin_library(search EXCLUDE cluster engine judge learning work)
target_link_libraries(levin_search PUBLIC levin_judge)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
levin_library(scheduler EXCLUDE judge search cluster/mpi)
target_link_libraries(
  levin_scheduler
  PUBLIC levin_bank levin_config levin_search
  PRIVATE levin_compress Boost::json Eigen3::Eigen ${CMAKE_DL_LIBS})

# MPI lives in a module that levin loads only under mpirun.
option(LEVIN_MPI "Build the MPI module, if Boost.MPI is installed" ON)
if(LEVIN_MPI)
  find_package(boost_mpi ${Boost_VERSION} CONFIG QUIET)
endif()
if(LEVIN_MPI AND TARGET Boost::mpi)
  add_library(levin_mpi MODULE cluster/mpi/transport.cc)
  target_include_directories(levin_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(levin_mpi PRIVATE Boost::mpi)
  set_target_properties(levin_mpi PROPERTIES PREFIX "" OUTPUT_NAME levin-mpi
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(levin_scheduler levin_mpi)
  install(TARGETS levin_mpi DESTINATION lib/levin COMPONENT mpi)
endif()
