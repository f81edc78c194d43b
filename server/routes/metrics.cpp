#include "server/routes/metrics.hpp"

#include <fmt/core.h>

namespace lanewise::server {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP lanewise_{0} {2}\n# TYPE lanewise_{0} {1}\n", name, type, help);
}

std::string_view typeOf(std::string_view name) {
  return name.ends_with("_total") ? "counter" : "gauge";
}

} // namespace

void RequestMetrics::record(std::string_view route, unsigned status, std::string_view code,
                            std::chrono::duration<double> time, std::string_view client) {
  const std::scoped_lock lock(mutex_);
  ++requests_[{route, status}];
  ++clients_[{client, status}];
  if (!code.empty())
    ++errors_[code];
  Histogram &histogram = durations_[route];
  for (std::size_t index = 0; index < bounds.size(); ++index)
    histogram.within.at(index) += time.count() <= bounds.at(index);
  ++histogram.count;
  histogram.seconds += time.count();
}

std::string RequestMetrics::text() const {
  const std::scoped_lock lock(mutex_);
  std::string text = heading("requests_total", "counter", "Requests answered.");
  for (const auto &[labels, count] : requests_)
    text += fmt::format("lanewise_requests_total{{route=\"{}\",status=\"{}\"}} {}\n", labels.first,
                        labels.second, count);
  text += heading("client_requests_total", "counter", "Requests answered, by their token's name.");
  for (const auto &[labels, count] : clients_)
    text += fmt::format("lanewise_client_requests_total{{client=\"{}\",status=\"{}\"}} {}\n",
                        labels.first, labels.second, count);
  text += heading("errors_total", "counter", "Requests that failed.");
  for (const auto &[code, count] : errors_)
    text += fmt::format("lanewise_errors_total{{code=\"{}\"}} {}\n", code, count);
  text += heading("request_seconds", "histogram", "Time from a request's headers to its answer.");
  for (const auto &[route, histogram] : durations_) {
    const auto add = [&](std::string_view part, std::string_view labels, auto value) {
      text += fmt::format("lanewise_request_seconds_{}{{route=\"{}\"{}}} {}\n", part, route, labels,
                          value);
    };
    for (std::size_t index = 0; index < bounds.size(); ++index)
      add("bucket", fmt::format(",le=\"{}\"", bounds.at(index)), histogram.within.at(index));
    add("bucket", ",le=\"+Inf\"", histogram.count);
    add("sum", "", histogram.seconds);
    add("count", "", histogram.count);
  }
  return text;
}

std::string formatMetric(std::string_view name, std::string_view help, std::size_t value) {
  return heading(name, typeOf(name), help) + fmt::format("lanewise_{} {}\n", name, value);
}

std::string formatByClient(std::string_view name, std::string_view help,
                           const std::map<std::string_view, double> &values) {
  std::string text = heading(name, typeOf(name), help);
  for (const auto &[client, value] : values)
    text += fmt::format("lanewise_{}{{client=\"{}\"}} {}\n", name, client, value);
  return text;
}

} // namespace lanewise::server
