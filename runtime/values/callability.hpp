// Which kernels can be called, and on which elements.
#pragma once

#include "jit/kernel.hpp"

#include <string_view>

namespace lanewise {

/// Throws if C code cannot call the kernel.
void checkCConvention(const jit::Kernel &kernel);

/// Throws unless every parameter and the result are of types that a `Value` can hold.
void checkCallableByName(const Signature &signature);

/// Whether a pointer of this type takes such elements as they are. `inferred` is its signature's.
bool takesElements(const Type &type, const Element &given, bool inferred);

} // namespace lanewise
