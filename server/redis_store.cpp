#include "server/redis_store.hpp"

#include <lanewise/error.hpp>

#include <curl/curl.h>
#include <hiredis/hiredis.h>
#include <spdlog/logger.h>

namespace lanewise::server {
namespace {

/// A Redis that hangs holds up requests for this long, once.
constexpr timeval timeout{0, 500'000};
constexpr std::chrono::milliseconds checkInterval(500);

struct Reply {
  std::optional<std::string> text;
  /// Why Redis refused the command, or why the connection is of no more use.
  std::string problem;
};

Reply ask(redisContext &connection, std::initializer_list<std::string_view> words) {
  std::vector<const char *> starts;
  std::vector<std::size_t> sizes;
  for (const std::string_view word : words) {
    starts.push_back(word.data()); // NOLINT(bugprone-suspicious-stringview-data-usage)
    sizes.push_back(word.size());
  }
  const std::unique_ptr<redisReply, decltype(&freeReplyObject)> reply(
      static_cast<redisReply *>(
          redisCommandArgv(&connection, words.size(), starts.data(), sizes.data())),
      freeReplyObject);
  if (!reply)
    return {{}, connection.errstr};
  if (reply->type == REDIS_REPLY_ERROR)
    return {{}, {reply->str, reply->len}};
  if (reply->type == REDIS_REPLY_STRING)
    return {std::string(reply->str, reply->len), {}};
  return {};
}

} // namespace

RedisStore::RedisStore(const std::string &url, std::chrono::milliseconds ttl, spdlog::logger &log,
                       std::function<void(RedisStore &)> reconnected)
    : ttl_(std::to_string(ttl.count())), log_(log), reconnected_(std::move(reconnected)),
      connection_(nullptr, redisFree) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  const auto part = [&](CURLUPart which) {
    char *text = nullptr;
    curl_url_get(parts.get(), which, &text, CURLU_URLDECODE);
    std::string copy = text ? text : "";
    curl_free(text);
    return copy;
  };
  // The URL may hold a password, so no message repeats it.
  if (!url.starts_with("redis://") ||
      curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), CURLU_NON_SUPPORT_SCHEME) !=
          CURLUE_OK ||
      part(CURLUPART_PATH).find_first_not_of("0123456789", 1) != std::string::npos)
    throw Error(ErrorCode::BadOption, "the store's URL is not valid; write "
                                      "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
  host_ = part(CURLUPART_HOST);
  if (host_.starts_with('['))
    host_ = host_.substr(1, host_.size() - 2);
  port_ = part(CURLUPART_PORT).empty() ? 6379 : std::stoi(part(CURLUPART_PORT));
  user_ = part(CURLUPART_USER);
  password_ = part(CURLUPART_PASSWORD);
  database_ = part(CURLUPART_PATH).substr(1);
  connect();
  watcher_ = std::jthread([this](const std::stop_token &stop) { watch(stop); });
}

void RedisStore::connect() {
  Connection fresh(redisConnectWithTimeout(host_.c_str(), port_, timeout), redisFree);
  std::string problem = fresh ? "" : "out of memory";
  if (fresh && (fresh->err || redisSetTimeout(fresh.get(), timeout) != REDIS_OK))
    problem = fresh->errstr;
  const auto step = [&](bool wanted, std::initializer_list<std::string_view> words) {
    if (wanted && problem.empty())
      problem = ask(*fresh, words).problem;
  };
  step(!password_.empty(), {"AUTH", user_.empty() ? "default" : user_, password_});
  step(!database_.empty(), {"SELECT", database_});
  step(true, {"PING"});

  const std::scoped_lock lock(mutex_);
  if (problem.empty()) {
    log_.info("connected to the store at {}:{}", host_, port_);
    connection_ = std::move(fresh);
    up_ = true;
  } else if (problem != lastProblem_) {
    log_.warn("cannot use the store at {}:{}: {}; going on without it", host_, port_, problem);
  }
  lastProblem_ = problem;
}

std::optional<std::string> RedisStore::command(std::initializer_list<std::string_view> words) {
  const std::scoped_lock lock(mutex_);
  if (!connection_)
    return std::nullopt;
  Reply reply = ask(*connection_, words);
  if (connection_->err) {
    log_.warn("lost the store: {}; going on without it", reply.problem);
    connection_.reset();
    up_ = false;
  } else if (!reply.problem.empty() &&
             std::exchange(lastProblem_, reply.problem) != reply.problem) {
    log_.warn("the store refused {}: {}", *words.begin(), reply.problem);
  }
  return std::move(reply.text);
}

std::optional<std::string> RedisStore::get(std::string_view key) {
  return command({"GETEX", key, "PX", ttl_});
}

void RedisStore::set(std::string_view key, std::string_view value) {
  command({"SET", key, value, "PX", ttl_});
}

void RedisStore::watch(const std::stop_token &stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, stop, checkInterval, [&] { return stop.stop_requested(); })) {
    command({"PING"});
    if (up_)
      continue;
    connect();
    if (up_)
      reconnected_(*this);
  }
}

} // namespace lanewise::server
