// The routes under /v1.
#pragma once

#include "server/routes/context.hpp"

namespace lanewise::server {

Response postRun(const Context &context);
Response postBench(const Context &context);
Response postKernel(const Context &context);

/// The subject of these is an id.
Response getKernel(const Context &context);
Response getCode(const Context &context, Format format);

} // namespace lanewise::server
