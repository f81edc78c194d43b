#include "server/store/redis_store.hpp"

#include "server/http/url.hpp"

#include <lanewise/error.hpp>

#include <hiredis/hiredis.h>
#include <spdlog/logger.h>

#include <algorithm>

namespace lanewise::server {

struct RedisReply {
  std::optional<std::string> text;
  /// Why Redis refused the command, or why the connection is of no more use.
  std::string problem;
  long long number = 0;
};

namespace {

using namespace std::chrono_literals;

/// A Redis that hangs holds up requests for this long, once.
constexpr timeval timeout{0, 500'000};

/// Changes nothing, since the key does not exist, but is refused as any other write would be: by a
/// read-only replica, for lack of memory or disk, or by an access list.
constexpr std::initializer_list<std::string_view> trialWrite{"SET", "lanewise:source:trial", "",
                                                             "XX"};

/// The URL may hold a password, so no message repeats any of it.
[[noreturn]] void rejectUrl(std::string_view problem) {
  throw Error(ErrorCode::BadOption,
              fmt::format("the store's URL is not valid ({}); write "
                          "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with any password "
                          "percent-encoded",
                          problem));
}

std::string databaseIn(const Url &url) {
  std::string database = url.part(CURLUPART_PATH).substr(1);
  if (const std::string query = url.part(CURLUPART_QUERY); !query.empty()) {
    constexpr std::string_view key = "db=";
    if (!query.starts_with(key) || query == key || query.find('&') != std::string::npos)
      rejectUrl("its query is not db=DATABASE");
    if (!database.empty() && database != query.substr(key.size()))
      rejectUrl("it names two databases");
    database = query.substr(key.size());
  }
  if (database.find_first_not_of("0123456789") != std::string::npos)
    rejectUrl("its database is not a number");
  return database;
}

RedisReply ask(redisContext &connection, std::initializer_list<std::string_view> words) {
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
  if (reply->type == REDIS_REPLY_ERROR) {
    const std::string text(reply->str, reply->len);
    // After its first word, an error may quote the command's arguments.
    return {{},
            *words.begin() == "AUTH"
                ? "it refused the user or the password with " + text.substr(0, text.find(' '))
                : text};
  }
  if (reply->type == REDIS_REPLY_STRING)
    return {std::string(reply->str, reply->len), {}};
  return {{}, {}, reply->integer};
}

} // namespace

RedisStore::RedisStore(const std::string &url, std::chrono::milliseconds ttl, spdlog::logger &log,
                       Upkeep upkeep)
    : ttl_(std::to_string(ttl.count())), checkInterval_(std::clamp(ttl / 4, 10ms, 500ms)),
      log_(log), upkeep_(std::move(upkeep)), connection_(nullptr, redisFree) {
  readUrl(url);
  connect();
  watcher_ = std::jthread([this](const std::stop_token &stop) { watch(stop); });
}

void RedisStore::readUrl(const std::string &text) {
  if (!text.starts_with("redis://"))
    rejectUrl(text.starts_with("rediss://") ? "TLS is not supported"
                                            : "it does not start with redis://");
  const Url url(text);
  if (!url.problem().empty())
    rejectUrl(url.problem());
  if (text.find('#') != std::string::npos)
    rejectUrl("it has a '#'");
  host_ = url.part(CURLUPART_HOST);
  port_ = url.part(CURLUPART_PORT).empty() ? 6379 : std::stoi(url.part(CURLUPART_PORT));
  user_ = url.part(CURLUPART_USER);
  password_ = url.part(CURLUPART_PASSWORD);
  database_ = databaseIn(url);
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
  step(!user_.empty() || !password_.empty(),
       {"AUTH", user_.empty() ? "default" : user_, password_});
  step(!database_.empty(), {"SELECT", database_});
  step(true, {"PING"});
  const bool answers = problem.empty();
  step(true, trialWrite);
  if (!answers || fresh->err)
    fresh.reset();

  const std::scoped_lock lock(mutex_);
  connection_ = std::move(fresh);
  up_ = problem.empty();
  if (up_)
    log_.info("connected to the store at {}:{}", host_, port_);
  else if (problem != lastProblem_)
    log_.warn("cannot {} the store at {}:{}: {}; {}", connection_ ? "write to" : "use", host_,
              port_, problem, connection_ ? "only reading from it" : "going on without it");
  lastProblem_ = problem;
}

RedisReply RedisStore::command(std::initializer_list<std::string_view> words) {
  const std::scoped_lock lock(mutex_);
  if (!connection_)
    return {{}, "not connected"};
  RedisReply reply = ask(*connection_, words);
  if (connection_->err) {
    log_.warn("lost the store: {}; going on without it", reply.problem);
    connection_.reset();
    up_ = false;
  } else if (up_ && !reply.problem.empty() &&
             std::exchange(lastProblem_, reply.problem) != reply.problem) {
    log_.warn("the store refused {}: {}", *words.begin(), reply.problem);
  }
  return reply;
}

std::optional<std::string> RedisStore::get(std::string_view key) {
  return command({"GET", key}).text;
}

void RedisStore::set(std::string_view key, std::string_view value) {
  if (up_)
    command({"SET", key, value, "PX", ttl_});
}

bool RedisStore::renew(std::string_view key) {
  return up_ && command({"PEXPIRE", key, ttl_}).number == 1;
}

void RedisStore::watch(const std::stop_token &stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, stop, checkInterval_, [&] { return stop.stop_requested(); })) {
    const bool wasUp = up_ && command(trialWrite).problem.empty();
    // Even if the old connection answers: by now the address may lead to another Redis.
    if (!wasUp) {
      up_ = false;
      connect();
    }
    upkeep_(*this, /*hasRecovered=*/up_ && !wasUp);
  }
}

} // namespace lanewise::server
