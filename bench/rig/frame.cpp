#include "bench/rig/frame.hpp"

#include "support/number.hpp"

#include <fmt/core.h>
#include <lanewise/value.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <system_error>

namespace lanewise::rig {
namespace {

using Bytes = std::span<const std::byte>;

constexpr std::size_t pageSize = 4096;
constexpr int filler = 0x5a;
constexpr double relaxedTolerance = 2e-3;

void protect(std::span<std::byte> pages, int access) {
  if (mprotect(pages.data(), pages.size(), access) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot protect a buffer");
}

bool identical(Bytes a, Bytes b) {
  return a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0;
}

double largestFinite(Kind kind, Bytes elements) {
  double largest = 1;
  for (std::size_t at = 0; at < elements.size(); at += sizeOf(kind))
    if (const double value = toDouble(load(kind, &elements[at])); std::isfinite(value))
      largest = std::max(largest, std::abs(value));
  return largest;
}

/// The byte offset of the first element that differs.
std::optional<std::size_t> firstDifference(Kind kind, Bytes got, Bytes wanted, bool relaxed) {
  const bool tolerant = relaxed && isFloat(kind);
  const double slack = tolerant ? relaxedTolerance * largestFinite(kind, wanted) : 0;
  const std::size_t size = sizeOf(kind);
  for (std::size_t at = 0; at < got.size(); at += size) {
    if (identical(got.subspan(at, size), wanted.subspan(at, size)))
      continue;
    const double a = toDouble(load(kind, &got[at]));
    const double b = toDouble(load(kind, &wanted[at]));
    const bool alike = (std::isnan(a) && std::isnan(b)) || (tolerant && std::abs(a - b) <= slack);
    if (!alike)
      return at;
  }
  return {};
}

std::string contrast(Kind kind, const void *got, const void *wanted) {
  const auto text = [](auto value) { return fmt::format("{}", value); };
  return fmt::format("is {}, not {}", std::visit(text, load(kind, got)),
                     std::visit(text, load(kind, wanted)));
}

} // namespace

Frame::Region Frame::place(const Buffer &buffer, Placement placement, std::uint64_t chance) {
  const std::size_t size = buffer.bytes.size();
  const std::size_t element = sizeOf(buffer.kind);
  std::size_t offset = 0;
  if (placement == Placement::AtEnd)
    offset = (pageSize - size % pageSize) % pageSize;
  if (placement == Placement::Misaligned)
    offset = pageSize - element * (1 + chance % std::clamp<std::size_t>(size / element, 1, 300));

  const std::size_t span = (offset + size + pageSize - 1) / pageSize * pageSize;
  const std::size_t total = span + 2 * pageSize;
  void *start = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map a buffer");
  Region region{&buffer,
                {start, [total](void *mapping) { munmap(mapping, total); }},
                {static_cast<std::byte *>(start) + pageSize, span},
                offset};
  protect(region.pages, PROT_READ | PROT_WRITE);
  restore(region);
  if (!buffer.writable)
    protect(region.pages, PROT_READ);
  return region;
}

void Frame::restore(const Region &region) {
  std::memset(region.pages.data(), filler, region.pages.size());
  std::ranges::copy(region.buffer->bytes, region.pages.data() + region.offset);
}

Frame::Frame(const Inputs &inputs, Kind result, Placement placement) : result_(result), slots_(1) {
  std::mt19937_64 random(inputs.n);
  for (const Buffer &buffer : inputs.buffers)
    regions_.push_back(place(buffer, placement, random()));
  for (const Argument &argument : inputs.arguments) {
    slots_.push_back(argument.bits);
    if (argument.buffer) {
      const Region &region = regions_[*argument.buffer];
      slots_.back() += reinterpret_cast<std::uintptr_t>(region.pages.data() + region.offset);
    }
  }
}

void Frame::reset() {
  slots_[0] = 0;
  for (const Region &region : regions_)
    if (region.buffer->writable)
      restore(region);
}

Outcome Frame::outcome() const {
  Outcome outcome{slots_[0], {}};
  for (const Region &region : regions_) {
    const Bytes pages = region.buffer->writable ? region.pages : Bytes{};
    outcome.pages.emplace_back(pages.begin(), pages.end());
  }
  return outcome;
}

std::optional<std::string> Frame::differenceFrom(const Outcome &wanted, bool relaxed) const {
  const auto result = [&](const std::uint64_t *slot) {
    return std::as_bytes(std::span(slot, 1)).first(sizeOf(result_));
  };
  if (firstDifference(result_, result(slots_.data()), result(&wanted.result), relaxed))
    return "the result " + contrast(result_, slots_.data(), &wanted.result);

  for (std::size_t index = 0; index < regions_.size(); ++index) {
    const Region &region = regions_[index];
    const Buffer &buffer = *region.buffer;
    const Bytes got = region.pages;
    const Bytes right = wanted.pages[index];
    if (!buffer.writable || identical(got, right))
      continue;
    const std::size_t size = buffer.bytes.size();
    const Bytes gotInside = got.subspan(region.offset, size);
    const Bytes rightInside = right.subspan(region.offset, size);
    if (const auto at = firstDifference(buffer.kind, gotInside, rightInside, relaxed))
      return fmt::format("{}[{}] {}", buffer.name, *at / sizeOf(buffer.kind),
                         contrast(buffer.kind, &gotInside[*at], &rightInside[*at]));
    if (!identical(got.first(region.offset), right))
      return fmt::format("memory before {} was written", buffer.name);
    if (!identical(got.subspan(region.offset + size), right.subspan(region.offset + size)))
      return fmt::format("memory after {} was written", buffer.name);
  }
  return {};
}

} // namespace lanewise::rig
