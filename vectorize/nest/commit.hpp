#pragma once

#include "vectorize/nest/writer.hpp"

namespace lanewise::vectorize::nest {

/// Puts the candidate into the function, and remarks on it. No analysis is valid afterwards.
void commit(Writer &out);

} // namespace lanewise::vectorize::nest
