// What a host and its workers say to each other.
//
//     host ── control socket ── parent ── fork ── worker
//       └────────────────── job socket ─────────────┘
//
// The host asks for a worker by sending one end of a new job socket to the parent. The job goes
// straight to the worker, so the parent, which every later worker is a copy of, never sees one. The
// parent keeps the socket too: it kills the worker when the host hangs up, and otherwise reports
// how the worker ended. A worker can say anything, and so lie about its own job and no other.
#pragma once

#include "runtime/engine/native_call.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lanewise::sandbox {

/// The control socket in a parent, and the job socket in a worker.
constexpr int hostSocket = 3;
constexpr std::size_t stackBytes = std::size_t{8} << 20;
constexpr std::size_t maxPrintedBytes = std::size_t{64} << 10;
constexpr std::size_t maxArtifactBytes = std::size_t{64} << 20;

/// A packet's first byte.
enum class Tag : std::uint8_t {
  /// A part of a message that goes on in the next packet.
  More,
  Job,
  Answer,
  /// An error of the compile, in JSON.
  Refusal,
  /// The worker or the parent cannot do its work: an `ErrorCode` in one byte, and a text.
  Failure,
  Printed,
  /// A `Fault`.
  Fault,
  /// From the parent, the worker's status as `waitpid` gives it.
  Exit,
  /// A compiler asks for the file at a path, and gets a `HostFile` as the answer.
  File,
};

/// What a worker knows when a signal stops it.
struct Fault {
  std::int32_t signal = 0;
  std::uint8_t stackExhausted = 0;
  std::uint8_t allocationFailed = 0;
  std::uint64_t address = 0;
  /// For SIGSYS.
  std::array<char, 32> systemCall{};
};

/// Both ends are one build of Lanewise, so plain data travels as its bytes.
class Writer {
public:
  template <typename... Fields> void operator()(const Fields &...fields) { (put(fields), ...); }

  std::string bytes;

private:
  template <typename T> void put(const T &field) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.append(reinterpret_cast<const char *>(&field), sizeof field);
    } else {
      put(field.size());
      for (const auto &item : field)
        put(item);
    }
  }
  void put(const std::string_view &text) {
    put(text.size());
    bytes += text;
  }
};

/// Texts are views of the message. Throws `std::out_of_range` if it is cut short.
class Reader {
public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <typename... Fields> void operator()(Fields &...fields) { (get(fields), ...); }

private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_ = rest_.substr(size);
    return taken;
  }
  template <typename T> void get(T &field) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      const std::string_view bytes = take(sizeof field);
      std::memcpy(&field, bytes.data(), bytes.size());
    } else {
      std::size_t count = 0;
      for (get(count); count > 0; --count)
        get(field.emplace_back());
    }
  }
  void get(std::string_view &text) {
    std::size_t size = 0;
    get(size);
    text = take(size);
  }

  std::string_view rest_;
};

/// Its answer is from `packArtifact`.
struct CompileJob {
  /// In place of a format. The answer is then the names and the bytes of a `jit::Precompiled`.
  static constexpr std::uint8_t precompile = 255;

  std::string_view source;
  /// Names and values in turn.
  std::vector<std::string_view> options;
  /// A `Format`.
  std::uint8_t format = 0;
  /// Whether the host answers for files.
  std::uint8_t readsFiles = 0;
  /// The size of the preamble in the file that comes with the job, if one does.
  std::uint64_t preambleBytes = 0;

  template <typename Stream> void transfer(Stream &stream) {
    stream(source, options, format, readsFiles, preambleBytes);
  }
};

struct HostFile {
  /// An `errno`, or zero.
  std::int32_t problem = 0;
  std::uint8_t isFolder = 0;
  std::uint64_t device = 0;
  std::uint64_t node = 0;
  std::string_view bytes;

  template <typename Stream> void transfer(Stream &stream) {
    stream(problem, isFolder, device, node, bytes);
  }
};

template <typename Job> std::string bytesOf(Job &job) {
  Writer writer;
  job.transfer(writer);
  return std::move(writer.bytes);
}

/// Pages of the file that comes with a `RunJob`, and where the worker maps them.
struct Mapping {
  std::uint64_t address = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  /// A word, since padding would carry bytes of the host's memory to the worker.
  std::uint64_t writable = 0;
};

/// Its answer is a `NativeCall::Outcome`, or with a repeater a `CallTime` for each object.
struct RunJob {
  /// One build of the kernel to call, or several to time.
  std::vector<std::string_view> objects;
  std::string_view symbol;
  /// The symbols that the objects may name, and this call does not need.
  std::vector<std::string_view> spared;
  NativeCall call;
  std::vector<Mapping> mappings;
  std::string_view repeater;
  std::chrono::nanoseconds timingBudget{};

  template <typename Stream> void transfer(Stream &stream) {
    stream(objects, symbol, spared, call.result, call.kinds, call.slots, mappings, repeater,
           timingBudget);
  }
};

} // namespace lanewise::sandbox
