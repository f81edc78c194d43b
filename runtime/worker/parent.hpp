// The process from which workers are forked. It has one thread, and never sees a job.
#pragma once

#include "runtime/worker/confinement.hpp"

#include <functional>
#include <span>

namespace lanewise::sandbox {

/// The `main` of a worker program, whose arguments are a worker's seconds of CPU time, bytes of
/// memory and threads. `prepare` runs once, before the parent is confined, and `work` in each
/// confined worker.
int superviseWorkers(std::span<char *> arguments, Forbidden forbidden,
                     const std::function<void()> &prepare,
                     const std::function<void(const Confinement &)> &work);

} // namespace lanewise::sandbox
