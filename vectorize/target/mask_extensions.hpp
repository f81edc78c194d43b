#pragma once

namespace lanewise::vectorize {

/// From now on, this process's x86 back end keeps the zeros above a mask that it has widened.
void protectMaskExtensions();

} // namespace lanewise::vectorize
