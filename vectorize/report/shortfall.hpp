#pragma once

#include "vectorize/loop/refused.hpp"

namespace lanewise::vectorize {

class Lowered;

/// What stays scalar in a plan that was chosen. The verdict has no reason if nothing does, and no
/// refusal if the loop still has results that are computed in vectors.
Verdict shortfallOf(const Lowered &lowered);

} // namespace lanewise::vectorize
