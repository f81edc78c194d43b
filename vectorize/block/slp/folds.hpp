#pragma once

#include "vectorize/pass_context.hpp"

namespace lanewise::vectorize::slp {

/// Folds the lanes of a sum once, and not for each row or iteration. Returns whether anything has
/// changed. The loops and the dominator tree stay valid.
bool foldOnce(const PassContext &pass);

} // namespace lanewise::vectorize::slp
