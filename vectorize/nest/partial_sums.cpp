// Lets a sum be computed one tile at a time, with other sums in between.
//
//     sum = 0                       sum = first tile ? 0 : partial[j]
//     for k                         for k in the tile
//       sum += a[k][j]                sum += a[k][j]
//     c[j] = f(sum)                 if last tile: c[j] = f(sum), else: partial[j] = sum
//
// The terms are added in the same order, and a buffer holds a value exactly.
#include "vectorize/nest/schedules.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

struct Parts {
  explicit Parts(Statements body)
      : before(body.take_until([](const Recipe *statement) { return statement->is(Op::Loop); })),
        loop(body[before.size()]), after(body.drop_front(before.size() + 1)) {}

  /// Whether something is loaded ahead of the loop that is more than an initial value. It must then
  /// be loaded again for each tile.
  bool reloads() const {
    auto used = usedBy(loop);
    used.insert_range(
        reachedFrom(after, [](const Recipe *value) { return value->is(Op::Result); }));
    return any_of(before, [&](Recipe *statement) { return used.contains(statement); });
  }

  Statements before;
  Recipe *loop;
  Statements after;
};

} // namespace

bool mayResume(Statements body, bool isRagged) {
  if (statementsIn(body, Op::Loop).size() != 1)
    return false;
  const Parts parts(body);
  const bool loopStores = !statementsIn(parts.loop, Op::Store).empty();
  if (parts.reloads())
    return !isRagged && !loopStores && statementsIn(parts.before, Op::Store).empty();
  return !(isRagged && loopStores);
}

unsigned carriedBytesOf(Recipe *loop) { return sum_of(map_range(phisOf(loop), bytesOf), 0U); }

void writeResumed(Writer &out, Statements body, ArrayRef<Recipe *> loops, Recipe *isActive) {
  const Parts parts(body);
  Builder &build = out.build;
  const Writer::Setting &tiles = out[parts.loop];
  const Recipes phis = phisOf(parts.loop);
  const auto ifActive = [&](Recipe *condition, ArrayRef<Recipe *> variables, Writer::Body write) {
    if (!isActive)
      out.when(condition, variables, write);
    else
      out.eachRow([&] {
        out.when(build.binary(Op::And, condition, out.valueOf(isActive)), variables, write);
      });
  };
  Recipe *isFirst = build.compare(CmpInst::ICMP_EQ, tiles.tile.first, tiles.whole.first);
  Recipe *isLast = build.compare(CmpInst::ICMP_EQ, tiles.tile.end, tiles.whole.end);

  const bool reloads = parts.reloads();
  out.write(reloads ? parts.before : Statements());
  for (const Recipe *phi : phis)
    out.eachRow([&] {
      out.bind(phi,
               phi->operand(0)->value ? out.valueOf(phi->operand(0)) : build.zero(phi->type()));
    });
  ifActive(isFirst, phis, [&] {
    out.write(reloads ? Statements() : parts.before);
    out.start(parts.loop);
  });
  out.when(build.invert(isFirst), phis, [&] {
    for (const Recipe *phi : phis)
      out.eachRow([&] { out.bind(phi, out.restore(phi, loops)); });
  });
  out.run(parts.loop);
  out.when(build.invert(isLast), {}, [&] {
    for (Recipe *phi : phis)
      out.save(phi, loops);
  });
  ifActive(isLast, {}, [&] { out.write(parts.after); });
}

} // namespace lanewise::vectorize::nest
