#include "server/http/paced_socket.hpp"

#include "runtime/sandbox/channel.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <poll.h>
#include <sys/socket.h>

namespace lanewise::server {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t leastBytesPerSecond = std::size_t{64} << 10;

} // namespace

void PacedSocket::credit(std::size_t bytes) {
  left_ = std::min<Duration>(full_, left_ + Duration(1s) / leastBytesPerSecond * bytes);
}

void PacedSocket::await(short events) {
  const Clock::time_point deadline = Clock::now() + left_;
  if (left_ <= 0s || !sandbox::await(socket_, events, deadline))
    throw TooSlow();
  left_ = deadline - Clock::now();
}

bool PacedSocket::awaitInput(Duration timeout, int interrupt) const {
  std::array<pollfd, 2> watched{{{socket_, POLLIN, 0}, {interrupt, POLLIN, 0}}};
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(timeout).count();
  while (poll(watched.data(), watched.size(), std::min<long>(milliseconds, INT_MAX)) < 0 &&
         errno == EINTR) {
  }
  // A request that is on its way at the interruption should not be lost.
  return watched[0].revents || (watched[1].revents && awaitInput(100ms));
}

bool PacedSocket::hasEndedInput() const { return sandbox::await(socket_, POLLRDHUP, {}); }

// With no events named, only an error or a hang-up in both directions is reported.
bool PacedSocket::isBroken() const { return sandbox::await(socket_, 0, {}); }

std::size_t PacedSocket::receive(std::span<char> buffer) {
  while (true) {
    const ssize_t size = recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (size >= 0 || (errno != EAGAIN && errno != EINTR))
      return std::max<ssize_t>(size, 0);
    await(POLLIN);
  }
}

bool PacedSocket::send(std::vector<std::string_view> parts) {
  while (true) {
    std::vector<iovec> vectors;
    for (const std::string_view part : parts)
      if (!part.empty() && vectors.size() < IOV_MAX)
        vectors.push_back({const_cast<char *>(part.data()), part.size()});
    if (vectors.empty())
      return true;
    msghdr message{};
    message.msg_iov = vectors.data();
    message.msg_iovlen = vectors.size();
    ssize_t sent = sendmsg(socket_, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0) {
      if (errno != EAGAIN && errno != EINTR)
        return false;
      await(POLLOUT);
      continue;
    }
    credit(sent);
    for (std::string_view &part : parts) {
      const std::size_t done = std::min<std::size_t>(sent, part.size());
      part.remove_prefix(done);
      sent -= done;
    }
  }
}

void PacedSocket::linger() {
  shutdown(socket_, SHUT_WR);
  const Clock::time_point end = Clock::now() + full_;
  std::array<char, 1 << 16> ignored;
  left_ = full_ = std::min<Duration>(full_, 1s);
  for (std::size_t size = 0; Clock::now() < end && (size = receive(ignored));)
    credit(size);
}

} // namespace lanewise::server
