// Sound files, through libsndfile.
#pragma once

#include "runtime/data/destination.hpp"

namespace lanewise {

constexpr unsigned usualSampleRate = 44100;

/// The samples, as frames by channels if there are several. Floats go from -1 to 1, and integers
/// are the file's own.
Array parseSound(std::string_view bytes, const Destination &destination, unsigned &rate);

/// Throws unless a WAV file can hold such elements. `path` is for the error.
void checkSoundElement(const Element &element, std::string_view path);

/// A WAV file, with a channel for each column.
std::string formatSound(const Array &array, unsigned rate, std::string_view path);

} // namespace lanewise
