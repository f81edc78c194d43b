// Tagged messages of any length, over a socket of sequenced packets.
#pragma once

#include "runtime/sandbox/protocol.hpp"
#include "support/descriptor.hpp"

#include <chrono>
#include <string>

namespace lanewise::sandbox {

using Deadline = std::chrono::steady_clock::time_point;

/// Whether the socket is ready for `events` of `poll`, or closed, before the deadline.
bool await(int socket, short events, Deadline deadline);

/// Sends `bytes`, and a copy of the descriptor `file` if there is one. Returns false if the peer is
/// gone or the deadline passes. It allocates nothing, so a signal handler may call it.
bool send(int socket, Tag tag, std::string_view bytes, int file = -1,
          Deadline deadline = Deadline::max());

struct Message {
  enum class Status : std::uint8_t { Received, Closed, TimedOut, TooLong };

  Status status = Status::Received;
  Tag tag = Tag::More;
  std::string bytes;
  Descriptor file;
};

Message receive(int socket, std::size_t limit = std::string::npos,
                Deadline deadline = Deadline::max());

} // namespace lanewise::sandbox
