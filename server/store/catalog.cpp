#include "server/store/catalog.hpp"

#include "runtime/engine/json_forms.hpp"
#include "support/quantity.hpp"

namespace lanewise::server {
namespace {

constexpr std::size_t digestLength = 64;

std::string cacheKey(std::string_view id, Format format) {
  return fmt::format("{}/{}", static_cast<int>(format), id);
}

std::string sourceKey(std::string_view id) { return fmt::format("lanewise:source:{}", id); }

/// A stored object starts with a digest of the rest, so that a damaged one is a miss.
std::optional<Artifact> unseal(std::string_view sealed) {
  const std::string_view digest = sealed.substr(0, digestLength);
  sealed.remove_prefix(digest.size());
  return digest == sha256(sealed) ? std::optional(unpackArtifact(sealed)) : std::nullopt;
}

} // namespace

Catalog::Catalog(const Config &config, sandbox::Supervisor &supervisor, spdlog::logger &log)
    : config_(config), supervisor_(supervisor),
      target_(sha256(supervisor.identity()).substr(0, 16)),
      gate_("compiles", config.workers, config.maxQueue) {
  if (!config.store.empty())
    store_ = std::make_unique<RedisStore>(
        config.store, config.storeTtl, log,
        [this](RedisStore &store, bool hasRecovered) { keepUp(store, hasRecovered); });
}

Catalog::Entry Catalog::recall(const std::string &key, bool onlyIfRepeatable) {
  const auto found = index_.find(key);
  if (found == index_.end() || (onlyIfRepeatable && !(*found->second)->artifact.isRepeatable))
    return nullptr;
  ++statistics_.hits;
  entries_.splice(entries_.begin(), entries_, found->second);
  noteUse(entries_.front());
  return entries_.front();
}

void Catalog::remember(const std::string &key, const Entry &entry) {
  noteUse(entry);
  forget(key);
  if (entry->bytes > config_.cacheSize)
    return;
  index_[key] = entries_.insert(entries_.begin(), entry);
  statistics_.bytes += entry->bytes;
  while (statistics_.bytes > config_.cacheSize)
    forget(cacheKey(entries_.back()->recipe.id(), entries_.back()->format));
}

void Catalog::forget(const std::string &key) {
  if (const auto place = index_.extract(key)) {
    statistics_.bytes -= (*place.mapped())->bytes;
    entries_.erase(place.mapped());
  }
}

void Catalog::noteUse(const Entry &entry) {
  if (!config_.store.empty() && entry->format == Format::Object)
    used_.insert(entry);
}

Catalog::Entry Catalog::join(const Guest &guest, const std::shared_future<Entry> &flight) {
  while (flight.wait_for(sandbox::abandonmentCheck) != std::future_status::ready)
    if (guest.hasLeft && guest.hasLeft())
      throw sandbox::abandoned();
  try {
    return flight.get();
  } catch (const Error &error) {
    if (error.code() != ErrorCode::Interrupted && error.code() != ErrorCode::Busy)
      throw;
    return nullptr;
  }
}

Catalog::Entry Catalog::compile(const Guest &guest, Recipe recipe, Format format) {
  const std::string key = cacheKey(recipe.id(), format);
  std::unique_lock lock(mutex_);
  while (true) {
    if (Entry entry = recall(key, /*onlyIfRepeatable=*/true))
      return entry;
    const auto flight = inFlight_.find(key);
    if (flight == inFlight_.end())
      break;
    const std::shared_future<Entry> shared = flight->second;
    lock.unlock();
    Entry entry = join(guest, shared);
    // After a failure, its own thread has yet to take it off the list.
    std::this_thread::yield();
    lock.lock();
    if (entry) {
      ++statistics_.hits;
      return entry;
    }
  }

  std::packaged_task<Entry()> task([&] { return produce(guest, std::move(recipe), format); });
  const std::shared_future<Entry> outcome = inFlight_[key] = task.get_future().share();
  lock.unlock();
  task();
  lock.lock();
  inFlight_.erase(key);
  remember(key, outcome.get());
  return outcome.get();
}

Catalog::Entry Catalog::produce(const Guest &guest, Recipe recipe, Format format) {
  const bool isShared = store_ && format == Format::Object;
  std::optional<Artifact> artifact;
  if (const auto sealed = isShared ? store_->get(objectKey(recipe.id())) : std::nullopt)
    artifact = unseal(*sealed);
  const bool wasStored = artifact.has_value();
  const auto count = [&](std::size_t &counter) {
    const std::scoped_lock lock(mutex_);
    ++counter;
  };
  if (wasStored) {
    count(statistics_.storeHits);
  } else {
    const Gate::Place place(gate_, guest);
    count(statistics_.compiles);
    artifact = supervisor_.compile(recipe.source(), format, recipe.options(), guest.hasLeft);
  }
  // The report takes about twice as much memory as its JSON.
  const std::size_t bytes =
      recipe.bytes().size() + artifact->code.size() + 2 * artifactToJson(*artifact).size();
  Entry entry =
      std::make_shared<Compiled>(Compiled{std::move(recipe), format, std::move(*artifact), bytes});
  if (isShared && !wasStored)
    publish(*store_, *entry);
  return entry;
}

Catalog::Entry Catalog::add(const Guest &guest, Recipe recipe) {
  Entry entry = compile(guest, std::move(recipe));
  if (entry->bytes > config_.cacheSize)
    throw Error(
        ErrorCode::TooLarge,
        fmt::format("the module is larger than the cache of {} (--cache-size), so it cannot "
                    "have an id; send its source with each run",
                    formatBytes(config_.cacheSize)));
  // The store may have dropped what this cache still has. With the source, any replica can compile.
  if (store_)
    store_->set(sourceKey(entry->recipe.id()), entry->recipe.bytes());
  return entry;
}

Catalog::Entry Catalog::find(const Guest &guest, std::string_view id) {
  {
    const std::scoped_lock lock(mutex_);
    if (Entry entry = recall(cacheKey(id, Format::Object), /*onlyIfRepeatable=*/false))
      return entry;
  }
  if (auto bytes = store_ && id.size() == digestLength ? store_->get(sourceKey(id)) : std::nullopt)
    if (auto recipe = Recipe::fromBytes(id, std::move(*bytes)))
      return compile(guest, std::move(*recipe));
  throw Error(ErrorCode::UnknownKernel,
              fmt::format("the server has no module with the id '{:.80}'{}; POST its source to "
                          "/v1/kernels",
                          id, store_ && !store_->isUp() ? ", and its store is down" : ""));
}

std::string Catalog::objectKey(std::string_view id) const {
  return fmt::format("lanewise:object:{}:{}", target_, id);
}

void Catalog::publish(RedisStore &store, const Compiled &compiled) const {
  if (compiled.artifact.isRepeatable) {
    const std::string packed = packArtifact(compiled.artifact);
    store.set(objectKey(compiled.recipe.id()), sha256(packed) + packed);
  }
  store.set(sourceKey(compiled.recipe.id()), compiled.recipe.bytes());
}

void Catalog::keepUp(RedisStore &store, bool hasRecovered) {
  std::unique_lock lock(mutex_);
  if (hasRecovered)
    for (const Entry &entry : entries_)
      noteUse(entry);
  const std::unordered_set<Entry> used = std::exchange(used_, {});
  lock.unlock();
  for (const Entry &entry : used) {
    const bool isThere =
        store.renew(sourceKey(entry->recipe.id())) &&
        (!entry->artifact.isRepeatable || store.renew(objectKey(entry->recipe.id())));
    if (!isThere && store.isUp())
      publish(store, *entry);
  }
}

Catalog::Statistics Catalog::statistics() const {
  const std::scoped_lock lock(mutex_);
  return statistics_;
}

} // namespace lanewise::server
