// Finds compiled modules: in this replica's cache, in the store, or by compiling them.
#pragma once

#include "runtime/sandbox/supervisor.hpp"
#include "server/config.hpp"
#include "server/store/gate.hpp"
#include "server/store/recipe.hpp"
#include "server/store/redis_store.hpp"

#include <future>
#include <list>
#include <unordered_map>
#include <unordered_set>

namespace lanewise::server {

struct Compiled {
  Recipe recipe;
  Format format;
  Artifact artifact;
  /// About how much memory it takes.
  std::size_t bytes;
};

class Catalog {
public:
  using Entry = std::shared_ptr<const Compiled>;

  Catalog(const Config &config, sandbox::Supervisor &supervisor, spdlog::logger &log);

  /// Threads that want the same thing at once share one compile. A source that reads the clock is
  /// compiled anew, and its id then stands for the new module.
  Entry compile(const Guest &guest, Recipe recipe, Format format = Format::Object);
  /// As `compile`, and makes sure that the id can be used afterwards, on any replica.
  Entry add(const Guest &guest, Recipe recipe);
  /// Throws `UnknownKernel` if neither the cache nor the store has the id.
  Entry find(const Guest &guest, std::string_view id);

  struct Statistics {
    std::size_t hits = 0;
    std::size_t storeHits = 0;
    std::size_t compiles = 0;
    std::size_t bytes = 0;
  };
  [[nodiscard]] Statistics statistics() const;
  [[nodiscard]] const Gate &gate() const { return gate_; }
  /// Null if there is none.
  [[nodiscard]] const RedisStore *store() const { return store_.get(); }

private:
  /// These four need the lock.
  Entry recall(const std::string &key, bool onlyIfRepeatable);
  void remember(const std::string &key, const Entry &entry);
  void forget(const std::string &key);
  void noteUse(const Entry &entry);

  /// Null if the compile has failed for a reason that concerns only the client who began it.
  static Entry join(const Guest &guest, const std::shared_future<Entry> &flight);
  Entry produce(const Guest &guest, Recipe recipe, Format format);
  [[nodiscard]] std::string objectKey(std::string_view id) const;
  void publish(RedisStore &store, const Compiled &compiled) const;
  /// Renews in the store what has been used since the last time, and publishes what it has lost.
  void keepUp(RedisStore &store, bool hasRecovered);

  const Config &config_;
  sandbox::Supervisor &supervisor_;
  const std::string target_;
  Gate gate_;

  mutable std::mutex mutex_;
  /// The most recently used is first.
  std::list<Entry> entries_;
  std::unordered_map<std::string, std::list<Entry>::iterator> index_;
  std::unordered_map<std::string, std::shared_future<Entry>> inFlight_;
  /// For `keepUp`, so that a request that hits the cache does not wait for the store.
  std::unordered_set<Entry> used_;
  Statistics statistics_;
  /// Last, since its thread uses the rest.
  std::unique_ptr<RedisStore> store_;
};

} // namespace lanewise::server
