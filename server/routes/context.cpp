#include "server/routes/context.hpp"

namespace lanewise::server {
namespace {

bool holdsNumbers(std::span<const std::string> path) {
  return path.back() == "data" || (path.size() == 2 && path.front() == "args");
}

} // namespace

Json Context::readBody(std::optional<std::uint64_t> length) const {
  // Memory is charged as the bytes come, so that a header alone can claim none.
  const std::uint64_t most = length.value_or(request.length.value_or(UINT64_MAX));
  std::string text;
  std::size_t charged = 0;
  for (bool more = true; more && text.size() < most;) {
    const std::size_t start = text.size();
    const std::size_t step = std::min<std::uint64_t>(
        most - start, std::clamp<std::size_t>(start, std::size_t{16} << 10, std::size_t{4} << 20));
    // Twice the size, for the moment when the storage moves.
    lease.grow(2 * step);
    charged += 2 * step;
    text.resize(start + step);
    text.resize(start + request.read(std::span(text).subspan(start)));
    more = text.size() == start + step;
  }
  if (length && text.size() < *length)
    badRequest("the body ends after {} of the JSON's {} bytes; correct the header that gives them",
               text.size(), *length);
  Json root = readJson(text, {.maxDepth = backend.config.maxDepth,
                              .depthOption = " (--max-depth)",
                              .charge = [&](std::size_t bytes) { lease.grow(bytes); },
                              .holdsNumbers = holdsNumbers});
  lease.shrink(charged);
  return root;
}

void Context::checkOutputSize(std::uint64_t bytes) const {
  if (bytes > backend.config.maxOutput)
    throw Error(ErrorCode::TooLarge,
                fmt::format("the output is larger than the limit of {} (--max-output); use smaller "
                            "arrays, and declare inputs const",
                            formatBytes(backend.config.maxOutput)));
}

SizeCheck Context::outputCheck() const {
  return [this, charged = std::size_t{0}](std::size_t size) mutable {
    checkOutputSize(size);
    lease.grow(2 * (size - charged));
    charged = size;
  };
}

} // namespace lanewise::server
