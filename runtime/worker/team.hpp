// A worker's threads. They all start before its filter is installed, which lets it start no more.
// OpenMP's runtime cannot serve here, since it needs a file in /dev/shm.
#pragma once

namespace lanewise::sandbox {

/// In a new worker. The caller is one of the threads.
void startTeam(unsigned threads);
/// A worker's `GOMP_parallel`.
void runOnTeam(void (*work)(void *), void *job, unsigned threads, unsigned flags);

} // namespace lanewise::sandbox
