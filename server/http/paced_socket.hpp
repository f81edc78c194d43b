#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace lanewise::server {

/// A socket whose peer must keep up. The peer has a stock of patience: waiting for it uses that up,
/// and each byte that moves earns some back, so a trickle ends as surely as silence does.
class PacedSocket {
public:
  using Duration = std::chrono::steady_clock::duration;

  /// Thrown when the patience runs out.
  struct TooSlow {};

  PacedSocket(int socket, Duration patience) : socket_(socket), full_(patience), left_(patience) {}

  void restorePatience() { left_ = full_; }
  /// Rewards bytes of a body. Those of headers and framing earn nothing.
  void credit(std::size_t bytes);

  /// Whether input, or its end, comes within `timeout`. A readable `interrupt` cuts the wait short.
  [[nodiscard]] bool awaitInput(Duration timeout, int interrupt = -1) const;
  /// These two do not wait.
  [[nodiscard]] bool hasEndedInput() const;
  [[nodiscard]] bool isBroken() const;
  /// Returns 0 if the peer has gone.
  std::size_t receive(std::span<char> buffer);
  /// Returns false if the peer has gone.
  bool send(std::vector<std::string_view> parts);
  /// Ends the output, and discards input for a while. To close with input unread would reset the
  /// connection, and the peer could lose the answer.
  void linger();

private:
  void await(short events);

  int socket_;
  Duration full_;
  Duration left_;
};

} // namespace lanewise::server
