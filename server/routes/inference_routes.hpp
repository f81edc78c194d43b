// The Open Inference Protocol, with Triton's extension for binary tensors.
#pragma once

#include "server/routes/context.hpp"

namespace lanewise::server {

Response getServerMetadata(const Context &context);

/// The subject of these is ID.FUNCTION, or the id alone for a module with one kernel.
Response getModel(const Context &context);
Response getModelReady(const Context &context);
Response postInfer(const Context &context);

} // namespace lanewise::server
