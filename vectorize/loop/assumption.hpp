// Facts that an analysis needs and cannot prove. It appends them to a list, from which a `Guard`
// builds the test that runs the loop as it was unless all of them hold.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

namespace llvm {
class SCEV;
class SCEVPredicate;
} // namespace llvm

namespace lanewise::vectorize {

class Recipe;

/// In iteration i, a value lies in [low + i * lowStride, high + i * highStride). All four are
/// integers of 64 bits or more that the loop does not change. For an access, these are the bytes
/// that it may touch.
struct Footprint {
  const llvm::SCEV *low;
  const llvm::SCEV *lowStride;
  const llvm::SCEV *high;
  const llvm::SCEV *highStride;
};

namespace assume {

struct Holds {
  const llvm::SCEVPredicate *predicate;
  std::string_view technique;
};

/// A narrow integer does not wrap: computed in twice its bits, it stays in [low, high).
struct Fits {
  Footprint value;
  std::int64_t low;
  std::int64_t high;
};

/// Two accesses of one stride are not so close that a step would reorder them: `distance` is
/// outside (low, high), widened on the stride's side by one stride for each further lane.
struct Distant {
  const llvm::SCEV *distance;
  std::int64_t stride;
  std::int64_t low;
  std::int64_t high;
};

/// Two accesses touch different bytes. With `mayTrail`, the second may instead stay behind the
/// first, as the output of a filter that works in place does.
struct Apart {
  Footprint first;
  Footprint second;
  bool mayTrail;
};

/// Two footprints together span no more than a pitch, if both move on by `stride` in each of the
/// iterations that may change their order.
struct Within {
  Footprint first;
  Footprint second;
  const llvm::SCEV *stride;
  const llvm::SCEV *pitch;
};

struct IsTrue {
  Recipe *condition;
  std::string_view technique;
};

} // namespace assume

using Assumption = std::variant<assume::Holds, assume::Fits, assume::Distant, assume::Apart,
                                assume::Within, assume::IsTrue>;

} // namespace lanewise::vectorize
