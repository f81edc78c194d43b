#pragma once

#include "vectorize/block/bytes/layout.hpp"
#include "vectorize/block/bytes/region.hpp"

namespace lanewise::vectorize::bytes {

/// Drafts the layout's instructions, and gives them the users of the region's results.
void emit(const Region &region, const Formula &formula, const Layout &layout, Draft &draft);

} // namespace lanewise::vectorize::bytes
