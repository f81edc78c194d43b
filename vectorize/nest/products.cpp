// Blocks a product for registers and caches. A product is any sum inside two parallel loops, one of
// which does not move some of its operands: matrix products over any operators, tables of
// distances, banks of filters.
//
//     for i                         for tiles of i, of j and of k
//       for j                         panel[k][j] = b[k][j]
//         for k                       for i by 4
//           s += a[i][k] * b[k][j]      for j, as vectors
//         c[i][j] = s                     for k
//                                           s0..s3 += a[i..i + 3][k] * panel[k][j]
//
// The panel is aligned, has unit stride whatever b has, and stays in the first cache while all rows
// pass over it. Only parallel loops move, so each sum keeps its order.
//
// In a triangle, the sums of a whole block are computed, and only those inside are stored. Each
// operand follows just one of the two loops, so the source loads it too.
#include "vectorize/nest/schedules.hpp"

#include <llvm/Support/SaveAndRestore.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// One choice of the loop whose iterations are jammed, and the one that becomes lanes.
class Product {
public:
  Product(const TargetDescription &target, const Band &band, Recipe *rows, Recipe *lanes)
      : target_(target), band_(band), rows_(rows), lanes_(lanes),
        isRagged_(rangeFollows(lanes, rows)) {
    for (Recipe *loop : statementsIn(band.body, Op::Loop))
      if (all_of(statementsOf(loop), isAccess)) {
        sums_.push_back(loop);
        for (Recipe *recipe : workOf(loop))
          (isAccess(recipe) ? accesses_ : operations_).push_back(recipe);
      }
  }

  /// Lower is better. Nothing if this is no product.
  std::optional<unsigned> rank() {
    if (!hasShape() || !chooseBlock())
      return std::nullopt;
    const bool mayPack = mayResume(band_.body, isRagged_);
    unsigned shared = 0;
    for (Recipe *access : accesses_) {
      const Stride stride = strideOf(access, lanes_);
      const bool isShared = stride != Stride::None && strideOf(access, rows_) == Stride::None;
      shared += isShared;
      if (isShared && mayPack && access->details.floats &&
          (stride == Stride::Other || isSparse(access)))
        packed_.push_back(access);
      else if (stride == Stride::Other)
        return std::nullopt;
    }
    if (shared == 0 || (isRagged_ && !(mayPack && mayOverrun())))
      return std::nullopt;
    const auto isScattered = [&](const Recipe *access) {
      return strideOf(access, lanes_) == Stride::Other;
    };
    // Sharing loads gains nothing where arithmetic is the limit.
    constexpr unsigned operationsPerLoad = 5;
    const bool isBoundByLoads =
        none_of(operations_, isCostly) && operations_.size() <= operationsPerLoad * shared;
    if (any_of(packed_, isScattered) ? isNarrowDotProduct() : !isBoundByLoads)
      return std::nullopt;
    return count_if(accessesIn(band_.body), isScattered) +
           count_if(statementsIn(band_.body, Op::Store), isScattered);
  }

  void operator()(Writer &out) const {
    out[rows_].jammed = height_;
    out[lanes_].width = width_;
    out[lanes_].interleave = vectors_;
    out[lanes_].techniques.push_back("unroll and jam");
    band_.request(out, lanes_);
    out.needs({lanes_, sums_.front()}, 8);
    out.repeat(band_.without({rows_, lanes_}), [&] {
      if (packed_.empty() && !isRagged_)
        out.repeat({rows_, lanes_}, [&] { out.write(band_.body); });
      else
        writeTiles(out);
    });
  }

private:
  bool hasShape() const {
    const auto isUniform = [&](const Recipe *loop) {
      return !rangeFollows(loop, rows_) && !rangeFollows(loop, lanes_);
    };
    return all_of(statementsIn(band_.body, Op::Loop), isUniform) &&
           all_of(band_.loops, [&](const Recipe *loop) {
             return band_.isFixed(loop) || (loop == lanes_ && isRagged_);
           });
  }

  /// Half of the registers hold sums, which is enough to hide their latency.
  bool chooseBlock() {
    unsigned bytes = 1;
    size_t sums = 0;
    for (Recipe *loop : sums_) {
      sums = std::max(sums, phisOf(loop).size());
      for (const Recipe *value : concat<Recipe *const>(phisOf(loop), accesses_))
        bytes = std::max(bytes, bytesOf(value));
    }
    const unsigned registers = sums ? bit_floor(target_.vectorRegisters / 2 / sums) : 0;
    if (registers < 2)
      return false;
    width_ = target_.vectorBits / 8 / bytes;
    // Arithmetic on a row's own operand is repeated for each block, so fewer rows do less of it.
    const bool computesOnRows = any_of(operations_, [&](Recipe *operation) {
      return operation->type()->isFloatingPointTy() &&
             none_of(reachedFrom(operation), [&](const Recipe *value) {
               return value == counterOf(lanes_) || value->is(Op::Phi);
             });
    });
    height_ = std::cmp_greater_equal(registers, (computesOnRows ? 16 : 8)) ? 4 : 2;
    vectors_ = registers / height_;
    for (; vectors_ > 1 && isShorterThan(lanes_, vectors_ * width_); vectors_ /= 2)
      height_ = std::min(2 * height_, 8U);
    while (width_ > 4 && isShorterThan(lanes_, width_))
      width_ /= 2;
    while (height_ > 2 && isShorterThan(rows_, height_))
      height_ /= 2;
    return !isShorterThan(lanes_, width_) && !isShorterThan(rows_, height_);
  }

  unsigned panelLanes() const { return width_ * vectors_; }
  /// What a buffer may take of the first cache. CPUs with longer vectors have more.
  unsigned bufferBytes() const { return 64 * std::max(target_.vectorBits, 256U); }
  /// How many times a panel's lanes fit a buffer, with this many bytes for each.
  unsigned fitting(unsigned bytes) const {
    return std::max(16U, bit_floor(bufferBytes() / panelLanes() / std::max(bytes, 1U)));
  }

  /// Whether the part that a block reads is spread over more memory than a panel.
  bool isSparse(const Recipe *load) const {
    const auto pitch = knownStrideOf(load, sums_.front());
    const auto count = knownCountOf(sums_.front());
    return !pitch || (std::cmp_greater(*pitch, panelLanes() * bytesOf(load)) &&
                      (!count || *count > bufferBytes() / *pitch));
  }

  bool mayOverrun() const {
    return none_of(usedBy(sums_.front()), [&](const Recipe *recipe) {
      return isCostly(recipe) || (isAccess(recipe) && strideOf(recipe, rows_) != Stride::None &&
                                  strideOf(recipe, lanes_) != Stride::None);
    });
  }

  /// Along its own loop, such a sum has instructions that take several terms at once.
  bool isNarrowDotProduct() const {
    return all_of(accesses_,
                  [&](const Recipe *access) {
                    return bytesOf(access) <= 2 && strideOf(access, sums_.front()) == Stride::Unit;
                  }) &&
           all_of(phisOf(sums_.front()),
                  [](const Recipe *phi) { return phi->type()->isIntegerTy(); });
  }

  void pack(Writer &out, Recipe *load) const {
    Recipe *sum = sums_.front();
    const bool isScattered = strideOf(load, lanes_) != Stride::Unit;
    const bool transposes = isScattered && strideOf(load, sum) == Stride::Unit;
    if (transposes)
      out[lanes_].techniques.push_back("transposed panel");
    const SaveAndRestore reported(out.isReported, false);
    const SaveAndRestore across(out[lanes_]);
    const SaveAndRestore down(out[sum]);
    out[lanes_].techniques.clear();
    if (isScattered) {
      out[lanes_].width = 0;
      out[lanes_].interleave = 1;
      out[lanes_].goesAcrossRows = true;
    }
    if (transposes)
      out[sum].jammed = std::max(1U, columnsFor(lanes_, sum, load));
    out.repeat({sum, lanes_}, [&] { out.save(load, {sum, lanes_}); });
    out.saved[load] = {sum, lanes_};
  }

  /// The range of the lanes in one row.
  Writer::Range lanesIn(Writer &out, Recipe *row) const {
    Writer::Range range{};
    out.scoped({}, [&] {
      out.bind(counterOf(rows_), row);
      range = {out.valueOf(firstOf(lanes_)), out.valueOf(endOf(lanes_))};
    });
    return range;
  }

  /// Keeps the rows to those that reach the tile of lanes, and gives the test that there are some.
  Recipe *trimRows(Writer &out) const {
    Builder &build = out.build;
    Writer::Range &rows = *out[rows_].range;
    const Writer::Range &lanes = out[lanes_].tile;
    if (firstOf(lanes_)->isZero()) {
      Recipe *lowest = build.sub(build.add(lanes.first, 1), lanesIn(out, build.index(0)).end);
      rows.first = build.intrinsic(Intrinsic::smax, {rows.first, lowest});
    } else {
      rows.end = build.intrinsic(Intrinsic::smin, {rows.end, lanes.end});
    }
    return build.compare(CmpInst::ICMP_SLT, rows.first, rows.end);
  }

  /// Whether the lane is one of its row's own, as a recipe of the nest.
  Recipe *isInRow(Nest &nest) const {
    Builder &build = nest.source.builder;
    return firstOf(lanes_)->isZero()
               ? build.compare(CmpInst::ICMP_SLT, counterOf(lanes_), endOf(lanes_))
               : build.compare(CmpInst::ICMP_SGE, counterOf(lanes_), firstOf(lanes_));
  }

  /// With a row or two, a panel costs more than it saves.
  void requireRows(Writer &out) const {
    if (isRagged_ || knownCountOf(rows_) || endOf(rows_) == endOf(lanes_))
      return;
    out.nest.source.assumptions.emplace_back(out.nest.atLeast(rows_, height_));
    out.fallbackInterleave = 4;
  }

  void writeTiles(Writer &out) const {
    Recipe *sum = sums_.front();
    requireRows(out);
    out[lanes_].techniques.push_back("cache tiles");
    const unsigned depth = fitting(sum_of(map_range(packed_, bytesOf), 0U));
    const auto writeBlocks = [&] {
      for (Recipe *load : packed_)
        pack(out, load);
      out.repeat({rows_, lanes_}, [&] {
        if (isRagged_ || !isShorterThan(sum, depth + 1))
          writeResumed(out, band_.body, {rows_, lanes_}, isRagged_ ? isInRow(out.nest) : nullptr);
        else
          out.write(band_.body);
      });
    };
    // The lanes of a triangle cover those of all its rows.
    if (isRagged_)
      out[lanes_].range = {out.build.index(0),
                           lanesIn(out, out.build.add(out.rangeOf(rows_).end, -1)).end,
                           out.rangeOf(rows_).expected};
    out.tile(rows_, fitting(carriedBytesOf(sum)), [&] {
      out.tile(lanes_, panelLanes(), [&] {
        out.when(isRagged_ ? trimRows(out) : nullptr, {},
                 [&] { out.tile(sum, depth, writeBlocks); });
      });
    });
  }

  const TargetDescription &target_;
  Band band_;
  Recipe *rows_;
  Recipe *lanes_;
  /// Whether the range of the lanes depends on the row.
  bool isRagged_;
  /// The innermost loops, and their work.
  Recipes sums_;
  Recipes accesses_;
  Recipes operations_;
  /// The loads that go through a panel.
  Recipes packed_;
  /// A block is `height_` rows of `vectors_` vectors.
  unsigned height_ = 0;
  unsigned vectors_ = 0;
  unsigned width_ = 0;
};

} // namespace

Schedule blockProduct(Nest &nest, const Band &band) {
  if (statementsIn(band.body, Op::Loop).empty())
    return nullptr;
  const Recipes parallel = band.parallelLoops(nest);
  Schedule best;
  unsigned least = UINT_MAX;
  for (Recipe *lanes : reverse(parallel))
    for (Recipe *rows : reverse(parallel)) {
      if (rows == lanes)
        continue;
      Product product(nest.source.analyses.target, band, rows, lanes);
      if (const auto rank = product.rank(); rank && *rank < least) {
        least = *rank;
        best = std::move(product);
      }
    }
  return best;
}

} // namespace lanewise::vectorize::nest
