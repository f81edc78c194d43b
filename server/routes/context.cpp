#include "server/routes/context.hpp"

namespace lanewise::server {
namespace {

bool holdsNumbers(std::span<const std::string> path) {
  return path.back() == "data" || (path.size() == 2 && path.front() == "args");
}

} // namespace

Json Context::readBody(std::initializer_list<std::string_view> members,
                       std::optional<std::uint64_t> length) const {
  constexpr std::size_t pieceBytes = std::size_t{64} << 10;
  const std::optional<std::uint64_t> total = length ? length : request.length;
  std::string piece;
  std::uint64_t taken = 0;
  const auto nextPiece = [&]() -> std::string_view {
    // A large body is mostly alike throughout, so its start tells whether all of it would fit.
    if (constexpr std::size_t sample = std::size_t{1} << 20; total && taken >= sample)
      lease.foresee(1.0 * lease.held() / taken * *total);
    piece.resize(std::min<std::uint64_t>(pieceBytes, total.value_or(UINT64_MAX) - taken));
    piece.resize(request.read(piece));
    // Memory is charged as the bytes come, so that a header alone can claim none. The parser holds
    // each token twice.
    lease.grow(2 * piece.size());
    taken += piece.size();
    if (length && piece.empty() && taken < *length)
      badRequest(
          "the body ends after {} of the JSON's {} bytes; correct the header that gives them",
          taken, *length);
    return piece;
  };
  const auto checkText = [&](std::span<const std::string> path, std::size_t bytes) {
    const bool isArgument =
        path.size() == 2 && (path.front() == "args" || path.front() == "values");
    const std::string_view member = path.empty() ? std::string_view() : path.front();
    if (!isArgument)
      checkSourceSize(
          member.starts_with("source") ? "the source is" : "a text is",
          member == "source_base64" ? bytes / 4 * 3 - std::min<std::size_t>(bytes / 4, 2) : bytes);
  };
  Json root = readJson(nextPiece, {.maxDepth = backend.config.maxDepth,
                                   .depthOption = " (--max-depth)",
                                   .charge = [&](std::size_t bytes) { lease.grow(bytes); },
                                   .holdsNumbers = holdsNumbers,
                                   .members = members,
                                   .checkText = checkText});
  lease.shrink(2 * taken);
  return root;
}

void Context::checkSourceSize(std::string_view what, std::size_t bytes) const {
  if (bytes > backend.config.maxSource)
    throw Error(ErrorCode::TooLarge,
                fmt::format("{} larger than the limit of {} (--max-source); split the module, or "
                            "pass its data as arguments",
                            what, formatBytes(backend.config.maxSource)));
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
