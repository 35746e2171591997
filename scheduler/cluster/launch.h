// What mpirun has done to this process.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "scheduler/cluster/transport.h"

namespace levin {

// The number of ranks in the job; 0 if mpirun did not start this process.
int LaunchedRanks();

// The number of tasks that Slurm or another launcher has planned for, if mpirun is not in charge.
// levin cannot join those.
int ForeignTasks();

// The number of threads that this rank should run. Unless asked to bind, mpirun pins a rank to one
// core or socket of its host. This undoes that, and divides the host among its ranks instead.
int ClaimCores();

// Loads the MPI module from beside the program, or from where it is installed, and joins the job.
// Throws InputError if there is no such module.
std::unique_ptr<Transport> OpenTransport();

// A hash of the program's file.
uint64_t BuildFingerprint();

std::string HostName();

}  // namespace levin
