#include "server/http/tensor.hpp"
#include "server/routes/inference_routes.hpp"
#include "tests/parsers/parsers.hpp"

#include <llvm/ADT/StringRef.h>
#include <spdlog/logger.h>

namespace lanewise::parsers {
namespace {

using namespace server;

class GivenRequest final : public Request {
public:
  explicit GivenRequest(llvm::StringRef input) {
    // A plus stands for a body in chunks, and a star for the place of the first zero byte.
    const bool isChunked = input.consume_front("+");
    const auto [header, body] = input.split('\n');
    rest_ = body;
    header_ = header == "*" ? std::to_string(body.find('\0')) : header.str();
    if (!isChunked)
      length = body.size();
  }

  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const override {
    if (name != headerLengthField || header_.empty())
      return std::nullopt;
    return header_;
  }

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
  }

private:
  std::string header_;
  std::string_view rest_;
};

struct Replica {
  Replica() : backend(config, log) {
    model =
        backend.catalog
            .add({}, Recipe("struct p { _Bool on; _Float16 h; };\n"
                            "long f(int n, _Bool b, const float x[n], short y[n], double _Complex "
                            "z[n], struct p r[n]) {\n"
                            "  return n > 0 ? y[0] = x[0] > b : 0;\n"
                            "}",
                            {}))
            ->recipe.id();
  }

  Config config{.maxBody = 1 << 20, .maxOutput = 1 << 20, .maxMemory = 4 << 20};
  spdlog::logger log{"unheard"};
  Backend backend;
  std::string model;
};

} // namespace

void readTensors(std::string_view input) {
  static Replica replica;
  GivenRequest request(input);
  MemoryLease lease(replica.backend.memory, replica.config.maxMemory);
  Response response;
  try {
    response = postInfer({replica.backend, request, lease, replica.model});
  } catch (const BadJson &) {
    return;
  } catch (const HttpError &error) {
    require(error.status < 500, "a bad request is the client's fault");
    return;
  }
  require(readJson(response.body, {.maxValues = SIZE_MAX}).contains("outputs"),
          "the answer is JSON with outputs");
}

} // namespace lanewise::parsers
