#pragma once

#include "vectorize/nest/nest.hpp"

namespace lanewise::vectorize::nest {

/// Whether the body holds just one loop, which can stop and go on later. With `isRagged`, the loop
/// must also be safe to run where the source does not.
bool mayResume(llvm::ArrayRef<Node *> body, bool isRagged = false);

/// The bytes that a loop carries from one iteration to the next.
unsigned carriedBytesOf(const Node *loop);

/// Makes the body do one of the `tiles` of its loop, which is strip-mined already. Between tiles,
/// what the loop carries waits in buffers with these extents. Where `isActive` is given and false,
/// the body has no effect.
Nodes resumable(Nest &nest, llvm::ArrayRef<Node *> body, Node *tiles,
                llvm::ArrayRef<Nest::Extent> extents, Node *isActive = nullptr);

} // namespace lanewise::vectorize::nest
