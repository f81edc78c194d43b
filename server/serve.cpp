#include "server/serve.hpp"

#include "server/routes/service.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <csignal>
#include <malloc.h>
#include <sys/resource.h>

namespace lanewise::server {

void serve(const Config &config) {
  // hiredis and the log both write without guarding against it.
  std::signal(SIGPIPE, SIG_IGN);
  // A connection and its call need up to three descriptors, and the usual soft limit is 1,024.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  // With a fixed threshold a large body goes back to the system, and not to one thread's arena.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);

  spdlog::logger log("serve", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  log.set_pattern("%Y-%m-%dT%T.%eZ %l %v", spdlog::pattern_time_type::utc);
  log.set_level(spdlog::level::from_str(config.logLevel));
  Listener listener(config, log);
  Service service(config, listener, log);
  fmt::print("Listening on {}\n", listener.url());
  std::fflush(stdout);
  listener.run(service);
  log.info("stopped");
}

} // namespace lanewise::server
