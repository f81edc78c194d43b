// Lets a sum be computed one tile at a time, with other sums in between.
//
//     sum = 0                       sum = first tile ? 0 : partial[j]
//     for k                         for k in the tile
//       sum += a[k][j]                sum += a[k][j]
//     c[j] = f(sum)                 if last tile: c[j] = f(sum), else: partial[j] = sum
//
// The terms are added in the same order, and a buffer holds a value exactly.
#include "vectorize/nest/partial_sums.hpp"

#include "vectorize/nest/band.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

struct Parts {
  explicit Parts(ArrayRef<Node *> body)
      : before(body.take_until([](const Node *statement) { return statement->is(Kind::Loop); })),
        loop(body[before.size()]), after(body.drop_front(before.size() + 1)) {}

  /// Whether something is loaded ahead of the loop that is more than an initial value. It must then
  /// be loaded again for each tile.
  bool reloads() const {
    auto used = usedBy(loop);
    used.insert_range(reachedFrom(after, [](const Node *node) { return node->is(Kind::Result); }));
    return any_of(before, [&](Node *statement) { return used.contains(statement); });
  }

  Nodes before;
  Node *loop;
  Nodes after;
};

} // namespace

bool mayResume(ArrayRef<Node *> body, bool isRagged) {
  if (statementsIn(body, Kind::Loop).size() != 1)
    return false;
  const Parts parts(body);
  const bool loopStores = !statementsIn(parts.loop, Kind::Store).empty();
  if (parts.reloads())
    return !isRagged && !loopStores && statementsIn(parts.before, Kind::Store).empty();
  return !parts.loop->traits.call && !(isRagged && loopStores);
}

unsigned carriedBytesOf(const Node *loop) {
  unsigned bytes = 0;
  for (const Node *phi : loop->phis)
    bytes += phi->bytes();
  return bytes;
}

Nodes resumable(Nest &nest, ArrayRef<Node *> body, Node *tiles, ArrayRef<Nest::Extent> extents,
                Node *isActive) {
  const Parts parts(body);
  Node *loop = parts.loop;
  const auto ifActive = [&](Node *condition, const Nodes &statements) {
    return nest.branch(isActive ? nest.binary(Instruction::And, condition, isActive) : condition,
                       statements);
  };
  const auto isFirst = [&](CmpInst::Predicate predicate) {
    return nest.compare(predicate, tiles->counter, tiles->first());
  };
  const auto isLast = [&](CmpInst::Predicate predicate) {
    return nest.compare(predicate, loop->end(), tiles->end());
  };
  const bool reloads = parts.reloads();
  Node *start = ifActive(isFirst(CmpInst::ICMP_EQ), reloads ? Nodes() : parts.before);
  Node *resume = nest.branch(isFirst(CmpInst::ICMP_NE), {});
  Node *suspend = nest.branch(isLast(CmpInst::ICMP_NE), {});
  Node *finish = ifActive(isLast(CmpInst::ICMP_EQ), parts.after);

  for (Node *phi : loop->phis) {
    Node *partial = nest.orderedLoad(nest.buffer(phi->type, extents));
    Node *initial = phi->operands[0];
    if (!initial->is(Kind::Outside))
      initial = nest.result(start, initial, nest.outside(Constant::getNullValue(phi->type)));
    resume->body.push_back(partial);
    phi->operands[0] = nest.result(resume, partial, initial);
    suspend->body.push_back(nest.storeTo(partial, nest.result(loop, phi->operands[1])));
  }
  Nodes resumed = reloads ? parts.before : Nodes();
  for (Node *region : {start, resume, loop, suspend, finish})
    if (!region->body.empty() || !region->results.empty())
      resumed.push_back(region);
  return resumed;
}

} // namespace lanewise::vectorize::nest
