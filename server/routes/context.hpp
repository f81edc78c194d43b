// What a route works with.
#pragma once

#include "server/http/message.hpp"
#include "server/routes/memory_lease.hpp"
#include "server/store/catalog.hpp"
#include "support/json_reader.hpp"

namespace lanewise::server {

/// What all requests share.
struct Backend {
  Backend(const Config &config, spdlog::logger &log)
      : config(config), supervisor(config.sandbox), catalog(config, supervisor, log),
        runs("runs", config.workers, config.maxQueue) {}

  const Config &config;
  sandbox::Supervisor supervisor;
  Catalog catalog;
  Gate runs;
  /// The bytes that requests hold.
  std::atomic<std::size_t> memory = 0;
};

struct Context {
  /// Parses the first `length` bytes of the body, or all of it, as they arrive. If there are any
  /// `members`, it may have only those.
  [[nodiscard]] Json readBody(std::initializer_list<std::string_view> members,
                              std::optional<std::uint64_t> length = {}) const;
  /// `what` is the subject of a sentence, such as "the source is".
  void checkSourceSize(std::string_view what, std::size_t bytes) const;

  /// Throws if an answer of this size is past the limit.
  void checkOutputSize(std::uint64_t bytes) const;
  /// For one text: holds it to the limit on outputs, and counts its memory.
  [[nodiscard]] SizeCheck outputCheck() const;

  Backend &backend;
  Request &request;
  MemoryLease &lease;
  /// What stands in the path for the route's placeholder, such as an id.
  std::string subject;
  Guest guest{}; // NOLINT(readability-redundant-member-init): so that it can be left out.
};

} // namespace lanewise::server
