// Skews a nest in which each element needs its neighbours in both directions. Rows are cut into
// blocks of columns, and each row runs a block or more behind the one above. The blocks of one step
// are then independent, and become lanes.
//
//     for r                         for each step t
//       start the row                 start row t
//       for c                         for r, as vectors: block t - r of row r
//         a[r][c] = f(...)            finish the row that is at its last block
//       end the row
//
// Between steps, a row's variables wait in buffers. Every element gets the same operations on the
// same values, so floats keep their bits.
#include "vectorize/nest/schedules.hpp"
#include "vectorize/nest/windows.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// A front with fewer rows does not repay its start and its end.
constexpr unsigned leastLanes = 12;

struct Table {
  Recipe *rows;
  Recipe *columns;
  /// What each row does ahead of its loop, and after it.
  Recipes before;
  Recipes after;
  Recipes outer;
};

std::optional<Table> tableOf(const Band &band) {
  const Recipes inner = statementsIn(band.body, Op::Loop);
  if (inner.size() == 1) {
    const auto *loop = find(band.body, inner.front());
    return Table{band.loops.back(), *loop, Recipes(band.body.begin(), loop),
                 Recipes(loop + 1, band.body.end()), band.without(band.loops.back())};
  }
  if (!inner.empty() || band.loops.size() < 2 || band.body != statementsOf(band.loops.back()))
    return std::nullopt;
  const auto last = ArrayRef(band.loops).take_back(2);
  return Table{.rows = last[0], .columns = last[1], .outer = band.without(last)};
}

/// One column is enough where all rows walk over the same memory. Otherwise a block is transposed.
unsigned blockLengthOf(const Table &table) {
  unsigned columns = 1;
  for (const Recipe *access : workOf(table.columns))
    if (isAccess(access) && strideOf(access, table.rows) != Stride::None)
      columns = std::max({columns, 4U, TargetDescription::blockBits / 8 / bytesOf(access)});
  return columns;
}

/// How many blocks each row must stay behind the last. Zero if no number will do, or none is
/// needed.
std::int64_t lagOf(Nest &nest, const Table &table, const Windows &windows, unsigned columns) {
  const Recipes body = statementsOf(table.columns);
  std::int64_t lag = 0;
  const bool isUniform = nest.allDependences(body, body, [&](const Recipe *a, const Recipe *b) {
    const auto down = nest.distanceOf(a, b, table.rows);
    const auto along = nest.distanceOf(a, b, table.columns);
    if (down.value_or(0) == 0 && !windows.share(a, b))
      return false;
    if (along && down.value_or(1) > 0)
      lag = std::max(lag,
                     std::max<std::int64_t>(divideCeilSigned(-*along, std::int64_t{columns}), 0) /
                             down.value_or(1) +
                         1);
    return along.has_value();
  });
  // A row starts ahead of the blocks of earlier rows, and ends after those of later ones. Only the
  // first and the last column keep their order with those.
  const auto comesFirst = [&](const Recipe *a, const Recipe *b) {
    return nest.distanceOf(a, b, table.rows).value_or(-1) >= 0;
  };
  const auto ascends = [&](const Recipe *walk) { return signedStrideOf(walk, table.columns) > 0; };
  const auto keepsStart = [&](const Recipe *start, const Recipe *walk) {
    return nest.meetsOnlyAtEdge(start, walk, ascends(walk)) || comesFirst(start, walk);
  };
  const auto keepsEnd = [&](const Recipe *walk, const Recipe *end) {
    return nest.meetsOnlyAtEdge(end, walk, !ascends(walk)) || comesFirst(walk, end);
  };
  const bool keepsEnds = nest.allDependences(table.before, body, keepsStart) &&
                         nest.allDependences(table.before, table.after, comesFirst) &&
                         nest.allDependences(body, table.after, keepsEnd);
  constexpr std::int64_t maxLag = 3;
  return isUniform && keepsEnds && lag <= maxLag ? lag : 0;
}

class Wavefront {
public:
  Wavefront(Table table, Windows windows, unsigned columns, unsigned lag)
      : table_(std::move(table)), windows_(std::move(windows)), columns_(columns), lag_(lag),
        variables_(windows_.variables()) {
    auto used = usedBy(table_.columns);
    used.insert_range(
        reachedFrom(table_.after, [](const Recipe *value) { return value->is(Op::Result); }));
    constants_ =
        filter_to_vector<4>(table_.before, [&](Recipe *load) { return used.contains(load); });
  }

  bool fitsBuffers() const {
    constexpr size_t maxVariables = 8;
    return variables_.size() + constants_.size() <= maxVariables &&
           all_of(concat<Recipe *const>(variables_, constants_), [](const Recipe *value) {
             return !value->type()->isVectorTy() &&
                    is_contained({8U, 16U, 32U, 64U}, value->bits());
           });
  }

  void operator()(Writer &out) const {
    out.needs(table_.rows, leastLanes);
    out.needs(table_.columns, leastLanes * columns_ * lag_);
    // Each row of a whole table keeps its own lines in the cache.
    const unsigned tileRows = columns_ == 1 ? 512 : 128;
    out.repeat(table_.outer, [&] { out.tile(table_.rows, tileRows, [&] { writeTile(out); }); });
  }

private:
  void writeTile(Writer &out) const {
    Builder &build = out.build;
    const Writer::Range tile = out[table_.rows].tile;
    const Writer::Range line = out.rangeOf(table_.columns);
    Recipe *height = build.sub(tile.end, tile.first);
    // At least one column is left to the loop itself, which gives it its results.
    Recipe *blocks =
        build.binary(Op::UDiv, build.add(build.sub(line.end, line.first), -1), columns_);
    Recipe *steps = build.add(build.add(build.mul(build.add(height, -1), lag_), blocks), 1);
    const unsigned expectedBlocks = std::max(line.expected / columns_, 1U);
    const unsigned expectedSteps = expectedBlocks + lag_ * tile.expected;
    const auto columnOf = [&](Recipe *block) {
      return build.add(line.first, build.mul(block, columns_));
    };
    const auto inRow = [&](Recipe *row, Writer::Body body) {
      out.scoped({}, [&] {
        out.bind(counterOf(table_.rows), build.add(tile.first, row));
        body();
      });
    };
    const auto ifRowStartedAt = [&](Recipe *step, Writer::Body body) {
      Recipe *row = build.binary(Op::UDiv, step, lag_);
      out.when(build.binary(Op::And, build.compare(CmpInst::ICMP_ULT, row, height),
                            build.compare(CmpInst::ICMP_EQ, build.mul(row, lag_), step)),
               {}, [&] { inRow(row, body); });
    };
    const auto writeStep = [&](Recipe *step) {
      ifRowStartedAt(step, [&] { startRow(out, line.first); });
      Recipe *sinceEnd = build.sub(step, blocks);
      Recipe *finished = build.binary(
          Op::UDiv, build.intrinsic(Intrinsic::smax, {build.add(sinceEnd, lag_), build.index(0)}),
          lag_);
      Recipe *started = build.intrinsic(Intrinsic::umin,
                                        {build.add(build.binary(Op::UDiv, step, lag_), 1), height});
      const Traits lanes{
          .goesAcrossRows = true, .isIndependent = true, .techniques = {"wavefront"}};
      out.count(table_.columns, lanes,
                {finished, started, tile.expected * expectedBlocks / expectedSteps, 0, true},
                [&](Recipe *row) {
                  inRow(row,
                        [&] { runBlock(out, columnOf(build.sub(step, build.mul(row, lag_)))); });
                });
      ifRowStartedAt(sinceEnd, [&] { finishRow(out, columnOf(blocks), line.end); });
    };
    out.count(table_.rows, {.staysScalar = true}, {build.index(0), steps, expectedSteps},
              writeStep);
  }

  void save(Writer &out, ArrayRef<Recipe *> values) const {
    for (Recipe *value : values)
      out.save(value, table_.rows);
  }

  void restore(Writer &out) const {
    for (const Recipe *value : concat<Recipe *const>(variables_, constants_))
      out.bind(value, out.restore(value, table_.rows));
  }

  void startRow(Writer &out, Recipe *first) const {
    out.write(table_.before);
    windows_.start(out, first);
    save(out, variables_);
    save(out, constants_);
  }

  void runBlock(Writer &out, Recipe *first) const {
    restore(out);
    windows_.writeBlock(out, first);
    save(out, variables_);
  }

  void finishRow(Writer &out, Recipe *first, Recipe *end) const {
    restore(out);
    windows_.flush(out, first);
    Writer::Setting &rest = out[table_.columns];
    rest.isReported = false;
    rest.staysScalar = true;
    rest.range = {first, end, (columns_ + 1) / 2, columns_};
    out.run(table_.columns);
    rest = {};
    out.write(table_.after);
  }

  Table table_;
  Windows windows_;
  unsigned columns_;
  unsigned lag_;
  Recipes variables_;
  /// What a row loads at its start, and uses later.
  Recipes constants_;
};

} // namespace

Schedule skewRows(Nest &nest, const Band &band) {
  const auto table = tableOf(band);
  if (!table || rangeFollows(table->columns, table->rows) || isShorterThan(table->rows, leastLanes))
    return nullptr;
  const unsigned columns = blockLengthOf(*table);
  constexpr size_t maxBlock = 512;
  const auto windows = Windows::of(nest, table->columns, columns);
  if (!windows || !windows->isRecurrent() || columns * workOf(table->columns).size() > maxBlock)
    return nullptr;
  const auto lag = static_cast<unsigned>(lagOf(nest, *table, *windows, columns));
  if (lag == 0 || isShorterThan(table->columns, leastLanes * columns * lag))
    return nullptr;
  const Wavefront wavefront(*table, *windows, columns, lag);
  return wavefront.fitsBuffers() ? Schedule(wavefront) : nullptr;
}

} // namespace lanewise::vectorize::nest
