#include "runtime/sandbox/channel.hpp"

#include <algorithm>
#include <cerrno>
#include <poll.h>
#include <sys/socket.h>

namespace lanewise::sandbox {
namespace {

constexpr std::size_t packetBytes = std::size_t{32} << 10;

/// One packet as `sendmsg` and `recvmsg` take it, with room for one descriptor.
struct Packet {
  Packet(Tag &tag, const char *bytes, std::size_t size)
      : parts{{{&tag, sizeof tag}, {const_cast<char *>(bytes), size}}} {
    header.msg_iov = parts.data();
    header.msg_iovlen = parts.size();
  }
  Packet(const Packet &) = delete;
  Packet &operator=(const Packet &) = delete;

  cmsghdr *makeRoomForFile() {
    header.msg_control = control.data();
    header.msg_controllen = control.size();
    return CMSG_FIRSTHDR(&header);
  }

  std::array<iovec, 2> parts;
  alignas(cmsghdr) std::array<char, CMSG_LEN(sizeof(int))> control{};
  msghdr header{};
};

/// A worker may not call `poll`, and needs no deadline: it just blocks.
int blockingFlag(Deadline deadline) { return deadline == Deadline::max() ? 0 : MSG_DONTWAIT; }

} // namespace

bool await(int socket, short events, Deadline deadline) {
  for (pollfd entry{socket, events, 0};;) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now());
    if (poll(&entry, 1, std::clamp<long>(left.count(), 0, 60'000)) > 0)
      return true;
    if (Deadline::clock::now() >= deadline)
      return false;
  }
}

bool send(int socket, Tag tag, std::string_view bytes, int file, Deadline deadline) {
  while (true) {
    const bool isLast = bytes.size() <= packetBytes;
    Tag packetTag = isLast ? tag : Tag::More;
    const std::string_view part = bytes.substr(0, packetBytes);
    Packet packet(packetTag, part.data(), part.size());
    if (isLast && file >= 0) {
      cmsghdr *control = packet.makeRoomForFile();
      *control = {CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
      std::memcpy(CMSG_DATA(control), &file, sizeof file);
    }
    if (sendmsg(socket, &packet.header, MSG_NOSIGNAL | blockingFlag(deadline)) >= 0) {
      if (isLast)
        return true;
      bytes.remove_prefix(packetBytes);
    } else if (errno != EINTR && (errno != EAGAIN || !await(socket, POLLOUT, deadline))) {
      return false;
    }
  }
}

Message receive(int socket, std::size_t limit, Deadline deadline) {
  using Status = Message::Status;
  Message message;
  std::array<char, packetBytes> bytes;
  while (message.tag == Tag::More) {
    // A peer that never stops sending must meet the deadline too.
    if (deadline != Deadline::max() &&
        (Deadline::clock::now() >= deadline || !await(socket, POLLIN, deadline)))
      return {Status::TimedOut, {}, {}, {}};
    Packet packet(message.tag, bytes.data(), bytes.size());
    // Only a trusted peer's messages have no limit, and only its descriptors are accepted.
    if (limit == std::string::npos)
      packet.makeRoomForFile();
    const ssize_t size = recvmsg(socket, &packet.header, MSG_CMSG_CLOEXEC | blockingFlag(deadline));
    // A reset says only that the peer left a packet unread. What it sent is still to come.
    if (size < 0 && (errno == EINTR || errno == EAGAIN || errno == ECONNRESET))
      continue;
    if (size <= 0)
      return {Status::Closed, {}, {}, {}};
    if (const cmsghdr *control = CMSG_FIRSTHDR(&packet.header)) {
      int file = -1;
      std::memcpy(&file, CMSG_DATA(control), sizeof file);
      message.file = Descriptor(file);
    }
    message.bytes.append(bytes.data(), size - 1);
    if (message.bytes.size() > limit)
      return {Status::TooLong, {}, {}, {}};
  }
  return message;
}

} // namespace lanewise::sandbox
