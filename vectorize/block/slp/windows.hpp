// Serves scalar loads from vector loads.
#pragma once

#include "vectorize/block/lanes/lane_map.hpp"
#include "vectorize/block/slp/memory.hpp"

namespace lanewise::vectorize::slp {

/// A window is a vector load that covers some scalar loads, and maybe bytes between or beside them.
class Windows {
public:
  Windows(Draft &draft, Memory &memory) : draft_(draft), memory_(memory) {}

  /// Points the lanes that are scalar loads at lanes of windows, where that is cheaper. All lanes
  /// have one type.
  void serve(llvm::MutableArrayRef<Lane> lanes);

private:
  /// Where a window starts: on a multiple of its size, so that other lanes may share it; at its
  /// first load; or so that it ends at its last.
  enum class Fit : std::uint8_t { Grid, First, Last };
  struct Wanted {
    unsigned run;
    std::int64_t offset;
    llvm::Instruction *load;
    unsigned lane;
  };
  struct Window {
    llvm::ArrayRef<Wanted> loads;
    /// Empty if the load stays scalar.
    Span bytes;
  };
  using Cover = llvm::SmallVector<Window, 4>;

  Cover cover(llvm::ArrayRef<Wanted> wanted, std::int64_t size, Fit fit);
  double priceOf(const Cover &windows, unsigned width) const;
  llvm::Instruction *existing(const Window &window) const;
  llvm::Instruction *open(const Window &window);

  Draft &draft_;
  Memory &memory_;
  std::map<std::tuple<unsigned, Span, const llvm::Type *>, llvm::Instruction *> opened_;
};

} // namespace lanewise::vectorize::slp
