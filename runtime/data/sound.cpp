#include "runtime/data/sound.hpp"

#include "support/element.hpp"
#include "support/rejection.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sndfile.h>

namespace lanewise {
namespace {

/// A file in memory, for libsndfile. It reads `input`, or else writes `output`.
struct Tape {
  std::string_view input;
  std::string output;
  sf_count_t position = 0;

  [[nodiscard]] std::string_view bytes() const { return input.empty() ? output : input; }

  auto open(int mode, SF_INFO &info) {
    SF_VIRTUAL_IO calls{};
    calls.get_filelen = [](void *self) -> sf_count_t { return of(self).bytes().size(); };
    calls.tell = [](void *self) { return of(self).position; };
    calls.seek = [](sf_count_t offset, int from, void *self) {
      Tape &tape = of(self);
      if (from != SEEK_SET)
        offset += from == SEEK_CUR ? tape.position : static_cast<sf_count_t>(tape.bytes().size());
      return tape.position = std::max<sf_count_t>(offset, 0);
    };
    calls.read = [](void *to, sf_count_t count, void *self) -> sf_count_t {
      Tape &tape = of(self);
      const std::size_t start = std::min<std::size_t>(tape.position, tape.bytes().size());
      count = tape.bytes().copy(static_cast<char *>(to), count, start);
      tape.position += count;
      return count;
    };
    calls.write = [](const void *from, sf_count_t count, void *self) {
      Tape &tape = of(self);
      tape.output.resize(std::max<std::size_t>(tape.output.size(), tape.position + count));
      std::memcpy(&tape.output[tape.position], from, count);
      tape.position += count;
      return count;
    };
    return std::unique_ptr<SNDFILE, int (*)(SNDFILE *)>(sf_open_virtual(&calls, mode, &info, this),
                                                        sf_close);
  }

  static Tape &of(void *self) { return *static_cast<Tape *>(self); }
};

/// Of each sample, if they are plain integers; otherwise 0.
unsigned bitsOf(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
  case SF_FORMAT_PCM_S8:
  case SF_FORMAT_PCM_U8:
    return 8;
  case SF_FORMAT_PCM_16:
    return 16;
  case SF_FORMAT_PCM_24:
    return 24;
  case SF_FORMAT_PCM_32:
    return 32;
  default:
    return 0;
  }
}

bool holdsFloats(int format) {
  const int encoding = format & SF_FORMAT_SUBMASK;
  return encoding == SF_FORMAT_FLOAT || encoding == SF_FORMAT_DOUBLE;
}

/// libsndfile reads what there is of such a file. One from a pipe states a length that is huge.
bool isCutShort(SNDFILE *file, const SF_INFO &info) {
  SF_CHUNK_INFO chunk{.id = "data", .id_size = 4, .datalen = 0, .data = nullptr};
  SF_CHUNK_ITERATOR *found = sf_get_chunk_iterator(file, &chunk);
  const unsigned floatBytes = (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_FLOAT ? 4 : 8;
  const unsigned frameBytes =
      info.channels * (holdsFloats(info.format) ? floatBytes : bitsOf(info.format) / 8);
  return frameBytes && found && sf_get_chunk_size(found, &chunk) == SF_ERR_NO_ERROR &&
         chunk.datalen < 0x7fff'0000 && std::cmp_greater(chunk.datalen / frameBytes, info.frames);
}

/// libsndfile's name for how such elements are stored, or 0.
int encodingOf(Kind kind) {
  switch (kind) {
  case Kind::Int16:
    return SF_FORMAT_PCM_16;
  case Kind::Int32:
    return SF_FORMAT_PCM_32;
  case Kind::UInt8:
    return SF_FORMAT_PCM_U8;
  case Kind::Float32:
    return SF_FORMAT_FLOAT;
  case Kind::Float64:
    return SF_FORMAT_DOUBLE;
  default:
    return 0;
  }
}

} // namespace

Array parseSound(std::string_view bytes, const Destination &destination, unsigned &rate) {
  const auto refuse = [&](std::string_view problem) {
    rejectArguments("bad value for '{}': {} {}", destination.name, destination.title(), problem);
  };
  Tape tape{bytes, {}};
  SF_INFO info{};
  const auto file = tape.open(SFM_READ, info);
  if (!file)
    refuse(fmt::format("cannot be read as sound ({}); save it again as WAV", sf_strerror(nullptr)));
  const Kind kind = destination.element.kind;
  const bool isWhole = isInteger(kind);
  if (!isWhole && !isFloat(kind))
    refuse(fmt::format("has samples, and the kernel takes {}; use an array of floats or integers",
                       nameOf(destination.element)));
  if (isWhole && holdsFloats(info.format))
    refuse("has samples that are floats; take them as floats, or save it with integers");
  if (isCutShort(file.get(), info))
    refuse("is cut short; copy it again");

  const Array array = destination.allocate(productOf(std::array<std::size_t, 2>{
      static_cast<std::size_t>(info.frames), static_cast<std::size_t>(info.channels)}));
  // What is compressed is decoded to 16 bits.
  const double scale =
      isWhole ? std::ldexp(1, (bitsOf(info.format) ? bitsOf(info.format) : 16) - 1) : 1;
  std::vector<double> samples(4096 * info.channels);
  for (std::size_t done = 0; done < array.size();) {
    const auto count =
        sf_read_double(file.get(), samples.data(), std::min(samples.size(), array.size() - done));
    if (count <= 0)
      refuse("is damaged or cut short; copy it again");
    for (const double sample : std::span(samples).first(count)) {
      const double value = isWhole ? std::round(scale * sample) : sample;
      if (!storeNumber(value, kind, destination.signless,
                       writableBytes(array) + done * sizeOf(kind)))
        refuse(fmt::format("has the sample {} in frame {}, which does not fit {}; use floats, or "
                           "wider integers with a sign",
                           value, done / info.channels, nameOf(kind)));
      ++done;
    }
  }
  rate = info.samplerate;
  return info.channels > 1 ? array.withShape({array.size() / info.channels,
                                              static_cast<std::size_t>(info.channels)})
                           : array;
}

void checkSoundElement(const Element &element, std::string_view path) {
  if (!encodingOf(element.kind))
    rejectArguments("cannot save {} as '{}', since sound is int16, int32, uint8, float32 or "
                    "float64; save it as .npy",
                    nameOf(element), path);
}

std::string formatSound(const Array &array, unsigned rate, std::string_view path) {
  checkSoundElement(array.element(), path);
  constexpr std::size_t mostChannels = 64;
  const std::vector<std::size_t> &shape = array.shape();
  if (shape.size() > 2 || (shape.size() == 2 && (shape[1] == 0 || shape[1] > mostChannels)))
    rejectArguments("cannot save the shape [{}] as '{}', since sound is frames by up to {} "
                    "channels; save it as .npy",
                    fmt::join(shape, ", "), path, mostChannels);
  SF_INFO info{};
  info.samplerate = rate;
  info.channels = shape.size() == 2 ? shape[1] : 1;
  const bool isHuge = array.bytes().size() > 0xffff'0000;
  info.format = (isHuge ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | encodingOf(array.kind());
  Tape tape;
  auto file = tape.open(SFM_WRITE, info);
  // Raw samples have no peak to note, and the chunk for it holds the time.
  sf_command(file.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  if (!file ||
      std::cmp_not_equal(sf_write_raw(file.get(), array.bytes().data(), array.bytes().size()),
                         array.bytes().size()))
    rejectArguments("cannot save '{}' ({}); save it as .npy", path, sf_strerror(file.get()));
  file.reset();
  return std::move(tape.output);
}

} // namespace lanewise
