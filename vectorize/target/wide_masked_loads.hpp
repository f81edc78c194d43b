#pragma once

namespace lanewise::vectorize {

/// From now on, this process's x86 back end reads no inactive lane of a load that it must split.
void protectWideMaskedLoads();

} // namespace lanewise::vectorize
