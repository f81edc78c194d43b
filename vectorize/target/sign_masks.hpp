#pragma once

namespace lanewise::vectorize {

/// From now on, this process's x86 back end keeps each mask that it has made from sign bits.
void protectSignMasks();

} // namespace lanewise::vectorize
