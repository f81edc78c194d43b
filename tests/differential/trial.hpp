// The calls on which vector code is compared with scalar code.
#pragma once

#include "bench/rig/frame.hpp"

#include <functional>
#include <optional>
#include <string>

namespace lanewise::differential {

struct Trial {
  rig::Inputs inputs;
  rig::Placement placement;
  /// The layout in words, such as "out starts 4 bytes after x".
  std::string layout;
};

/// Visits sizes from 0 to the file's own, or only `size`, in every placement; and then the overlaps
/// of arrays that C allows for this signature.
void forEachTrial(const rig::KernelFile &file, const Signature &signature,
                  std::optional<std::size_t> size, const std::function<void(const Trial &)> &visit);

} // namespace lanewise::differential
