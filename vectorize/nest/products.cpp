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
#include "vectorize/nest/partial_sums.hpp"
#include "vectorize/nest/schedules.hpp"
#include "vectorize/nest/unroll.hpp"

#include <llvm/Analysis/ScalarEvolution.h>

#include <utility>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// One choice of the loop whose iterations are jammed, and the one that becomes lanes.
class Product {
public:
  Product(Nest &nest, const Band &band, Node *rows, Node *lanes)
      : nest_(nest), target_(nest.analyses.target), band_(band), rows_(rows), lanes_(lanes),
        isRagged_(rangeFollows(lanes, rows)), sums_(innermostLoops(band.body)) {
    for (const Node *loop : sums_)
      for (Node *node : workOf(loop))
        (node->isAccess() ? accesses_ : operations_).push_back(node);
  }

  /// Lower is better. Nothing if this is no product.
  std::optional<unsigned> rank() {
    if (!hasShape() || !chooseBlock())
      return std::nullopt;
    const bool mayPack = mayResume(band_.body, isRagged_);
    unsigned shared = 0;
    for (Node *access : accesses_) {
      const Stride stride = strideOf(access, lanes_);
      const bool isShared = stride != Stride::None && strideOf(access, rows_) == Stride::None;
      shared += isShared;
      if (isShared && mayPack && !access->isOrdered &&
          (stride == Stride::Other || isSparse(access)))
        packed_.push_back(access);
      else if (stride == Stride::Other)
        return std::nullopt;
    }
    if (shared == 0 || (isRagged_ && !(mayPack && mayOverrun())))
      return std::nullopt;
    const auto isScattered = [&](const Node *access) {
      return strideOf(access, lanes_) == Stride::Other;
    };
    // Sharing loads gains nothing where arithmetic is the limit.
    constexpr unsigned operationsPerLoad = 5;
    const bool isBoundByLoads =
        all_of(operations_, isCheap) && operations_.size() <= operationsPerLoad * shared;
    if (any_of(packed_, isScattered) ? isNarrowDotProduct() : !isBoundByLoads)
      return std::nullopt;
    return count_if(accessesIn(band_.body), isScattered) +
           count_if(statementsIn(band_.body, Kind::Store), isScattered);
  }

  Nodes apply() {
    Traits &traits = lanes_->traits;
    traits.isRequested = true;
    traits.width = width_;
    traits.interleave = vectors_;
    traits.techniques.push_back("unroll and jam");
    if (band_.hasMovedSum || lanes_ != band_.loops.back())
      traits.techniques.push_back("interchange");
    for (Node *loop : concat<Node *const>(statementsIn(band_.body, Kind::Loop), band_.loops))
      loop->traits.staysScalar = loop != lanes_;
    const Nodes outer = band_.without({rows_, lanes_});
    return nested(outer, packed_.empty() && !isRagged_ ? jammed(band_.body) : tiled());
  }

private:
  bool hasShape() const {
    const auto isUniform = [&](const Node *loop) {
      return !loop->traits.call && !rangeFollows(loop, rows_) && !rangeFollows(loop, lanes_);
    };
    return all_of(statementsIn(band_.body, Kind::Loop), isUniform) &&
           all_of(band_.loops, [&](const Node *loop) {
             return band_.isFixed(loop) || (loop == lanes_ && isRagged_);
           });
  }

  /// Half of the registers hold sums, which is enough to hide their latency.
  bool chooseBlock() {
    unsigned bytes = 1;
    size_t sums = 0;
    for (const Node *loop : sums_) {
      sums = std::max(sums, loop->phis.size());
      for (const Node *value : concat<Node *const>(loop->phis, accesses_))
        bytes = std::max(bytes, value->bytes());
    }
    const unsigned registers = sums ? bit_floor(target_.vectorRegisters / 2 / sums) : 0;
    if (registers < 2)
      return false;
    width_ = target_.vectorBits / 8 / bytes;
    // Arithmetic on a row's own operand is repeated for each block, so fewer rows do less of it.
    const bool computesOnRows = any_of(operations_, [&](Node *operation) {
      return !dependsOn(operation, lanes_->counter) && operation->type->isFloatingPointTy() &&
             none_of(reachedFrom({operation}), [](Node *node) { return node->is(Kind::Phi); });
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

  /// Whether the part that a block reads is spread over more memory than a panel.
  bool isSparse(const Node *load) const {
    const auto pitch = knownStrideOf(load, sums_.front());
    const auto count = knownCountOf(sums_.front());
    return !pitch || (std::cmp_greater(*pitch, panelLanes() * load->bytes()) &&
                      (!count || *count > bufferBytes() / *pitch));
  }

  bool mayOverrun() const {
    return all_of(usedBy(sums_.front()), [&](const Node *node) {
      if (node->isAccess())
        return strideOf(node, rows_) == Stride::None || strideOf(node, lanes_) == Stride::None;
      return !node->is(Kind::Operation) || isCheap(node);
    });
  }

  /// Along its own loop, such a sum has instructions that take several terms at once.
  bool isNarrowDotProduct() const {
    return all_of(accesses_,
                  [&](const Node *access) {
                    return access->bytes() <= 2 && strideOf(access, sums_.front()) == Stride::Unit;
                  }) &&
           all_of(sums_.front()->phis, [](const Node *phi) { return phi->type->isIntegerTy(); });
  }

  Nodes jammed(const Nodes &body) {
    rows_->body = nested(lanes_, body);
    return unrollAndJam(nest_, rows_, height_);
  }

  /// With a row or two, a panel costs more than it saves.
  void requireRows() {
    const SCEV *count = rows_->end()->index.start;
    if (knownCountOf(rows_) || count == lanes_->end()->index.start || isRagged_)
      return;
    nest_.guard.tests.push_back({{nest_.constant(height_), count}});
    nest_.guard.fallbackInterleave = 4;
  }

  Nodes pack(Node *load, const Node *panel, const Node *depth) {
    Node *down = nest_.emptyCopy(depth);
    Node *across = nest_.emptyCopy(lanes_);
    across->traits.techniques.clear();
    Nodes loops = nested({down, across}, {nest_.storeTo(panel, load)});
    leaveUnreported(loops);
    if (strideOf(load, lanes_) == Stride::Unit)
      return loops;
    across->traits.width = 0;
    across->traits.interleave = 1;
    across->traits.goesAcrossRows = true;
    if (strideOf(load, depth) != Stride::Unit)
      return loops;
    lanes_->traits.techniques.push_back("transposed panel");
    return unrollAndJam(nest_, down, std::max(4U, tileColumnsOf(load)));
  }

  /// Widens the lanes' range to that of all rows, and gives the test for the row's own.
  Node *squareOff() {
    if (Node *first = lanes_->first(); !first->index.terms.empty()) {
      lanes_->operands[0] = rows_->first();
      return nest_.compare(CmpInst::ICMP_SGE, lanes_->counter, first);
    }
    Node *end = lanes_->end();
    lanes_->operands[1] =
        nest_.binary(Instruction::Add, nest_.valueOf({end->index.start, {}}),
                     nest_.binary(Instruction::Sub, rows_->end(), nest_.number(1)));
    return nest_.compare(CmpInst::ICMP_SLT, lanes_->counter, end);
  }

  /// Keeps the rows to those that reach the tile of lanes, and gives the test that there are some.
  Node *trimRows(const Index &raggedEnd) {
    if (raggedEnd.terms.empty()) {
      rows_->operands[1] = nest_.intrinsic(Intrinsic::smin, rows_->end(), lanes_->end());
    } else {
      const SCEV *shift = nest_.analyses.evolution.getMinusSCEV(nest_.constant(1), raggedEnd.start);
      Node *lowest = nest_.binary(Instruction::Add, lanes_->first(), nest_.valueOf({shift, {}}));
      rows_->operands[0] = nest_.intrinsic(Intrinsic::smax, rows_->first(), lowest);
    }
    return nest_.compare(CmpInst::ICMP_SLT, rows_->first(), rows_->end());
  }

  Nodes tiled() {
    requireRows();
    lanes_->traits.techniques.push_back("cache tiles");
    unsigned panelBytes = 0;
    for (const Node *load : packed_)
      panelBytes += load->bytes();
    const auto fitting = [&](unsigned bytes) {
      return std::max(16U, bit_floor(bufferBytes() / panelLanes() / std::max(bytes, 1U)));
    };
    Node *sum = sums_.front();
    const unsigned depth = fitting(panelBytes);
    const unsigned height = fitting(carriedBytesOf(sum));
    const bool resumes = isRagged_ || !isShorterThan(sum, depth + 1);

    const Index raggedEnd = lanes_->end()->index;
    Node *isActive = isRagged_ ? squareOff() : nullptr;
    Node *rowTiles = stripMine(nest_, rows_, height);
    Node *laneTiles = stripMine(nest_, lanes_, panelLanes());
    Node *depthTiles = stripMine(nest_, sum, depth);
    const Nest::Extent across{lanes_->counter, laneTiles->counter, panelLanes()};
    Node *hasRows = isRagged_ ? trimRows(raggedEnd) : nullptr;

    Replacements panels;
    for (Node *load : packed_) {
      panels[load] = nest_.buffer(load->type, {{sum->counter, depthTiles->counter, depth}, across});
      append_range(depthTiles->body, pack(load, panels[load], sum));
    }
    Nodes body = copyOf(nest_, band_.body, panels);
    if (resumes)
      body = resumable(nest_, body, depthTiles,
                       {{rows_->counter, rowTiles->counter, height}, across}, isActive);
    append_range(depthTiles->body, jammed(body));
    return nested({rowTiles, laneTiles},
                  {hasRows ? nest_.branch(hasRows, {depthTiles}) : depthTiles});
  }

  Nest &nest_;
  const TargetDescription &target_;
  const Band &band_;
  Node *rows_;
  Node *lanes_;
  /// Whether the range of the lanes depends on the row.
  bool isRagged_;
  /// The innermost loops, and their work.
  Nodes sums_;
  Nodes accesses_;
  Nodes operations_;
  /// The loads that go through a panel.
  Nodes packed_;
  /// A block is `height_` rows of `vectors_` vectors.
  unsigned height_ = 0;
  unsigned vectors_ = 0;
  unsigned width_ = 0;
};

} // namespace

Schedule blockProduct(Nest &nest, const Band &band) {
  const Nodes parallel = band.parallelLoops();
  std::optional<Product> best;
  unsigned least = UINT_MAX;
  for (Node *lanes : reverse(parallel))
    for (Node *rows : reverse(parallel)) {
      if (rows == lanes)
        continue;
      Product product(nest, band, rows, lanes);
      if (const auto rank = product.rank(); rank && *rank < least) {
        least = *rank;
        best.emplace(std::move(product));
      }
    }
  return best ? Schedule(best->apply()) : std::nullopt;
}

} // namespace lanewise::vectorize::nest
