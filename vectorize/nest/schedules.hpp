// The ways to reorder a band. Each gives the statements that replace it, or nothing if it does not
// apply or would not pay.
#pragma once

#include "vectorize/nest/band.hpp"

namespace lanewise::vectorize::nest {

using Schedule = std::optional<Nodes>;

// products.cpp
Schedule blockProduct(Nest &nest, const Band &band);

// columns.cpp
Schedule sweepColumns(Nest &nest, const Band &band);

// rows.cpp
Schedule transposeRows(Nest &nest, const Band &band);

// interchange.cpp
Schedule interchange(Nest &nest, const Band &band);
/// The band with the loops that only accumulate moved into its body, if it has any.
std::optional<Band> withSumsInside(Nest &nest, const Band &band);

} // namespace lanewise::vectorize::nest
