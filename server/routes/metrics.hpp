// Counts requests, and writes Prometheus's text format.
#pragma once

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace lanewise::server {

class RequestMetrics {
public:
  /// `route` and `code` come from fixed sets of literals, so the series are few. `code` is empty
  /// for a success. `client` is the name of a token, or empty.
  void record(std::string_view route, unsigned status, std::string_view code,
              std::chrono::duration<double> time, std::string_view client = {});

  [[nodiscard]] std::string text() const;

private:
  static constexpr std::array bounds = {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                        0.05,   0.1,   0.25,   1.0,   2.5,  10.0};

  struct Histogram {
    /// Each counts the requests within its bound.
    std::array<std::size_t, bounds.size()> within{};
    std::size_t count = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::pair<std::string_view, unsigned>, std::size_t> requests_;
  std::map<std::pair<std::string_view, unsigned>, std::size_t> clients_;
  std::map<std::string_view, std::size_t> errors_;
  std::map<std::string_view, Histogram> durations_;
};

/// A metric without labels. It is a counter if its name ends in "_total", and otherwise a gauge.
std::string formatMetric(std::string_view name, std::string_view help, std::size_t value);
/// The same with a series for each client's name.
std::string formatByClient(std::string_view name, std::string_view help,
                           const std::map<std::string_view, double> &values);

} // namespace lanewise::server
