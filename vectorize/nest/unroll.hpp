// Copies of bodies, and the transforms that are made of them.
#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

using Replacements = llvm::DenseMap<const Node *, Node *>;

Nodes copyOf(Nest &nest, llvm::ArrayRef<Node *> body,
             const Replacements &replacements = Replacements());

/// A loop that does `rows` iterations of a parallel one side by side, with their inner loops fused,
/// and then `loop` for the rest. No inner loop's range may depend on its counter.
Nodes unrollAndJam(Nest &nest, Node *loop, unsigned rows);

/// A loop that does `count` iterations of an innermost one in each, and then `loop` for the rest.
Nodes unroll(Nest &nest, Node *loop, unsigned count);

/// An empty loop over tiles of the range of `loop`, which from now on covers one tile.
Node *stripMine(Nest &nest, Node *loop, Node *size);
Node *stripMine(Nest &nest, Node *loop, unsigned size);

/// Has other copies of these loops speak for them in the report.
void leaveUnreported(llvm::ArrayRef<Node *> body);

} // namespace lanewise::vectorize::nest
