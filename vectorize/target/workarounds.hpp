#pragma once

namespace lanewise::vectorize {

/// From now on, this process's x86 back end runs the passes that avoid its known faults.
void protectBackEnd();

} // namespace lanewise::vectorize
