#pragma once

namespace lanewise::vectorize {

/// From now on, this process's x86 back end gets scalar stores for masked stores of one known lane.
void protectOneLaneStores();

} // namespace lanewise::vectorize
