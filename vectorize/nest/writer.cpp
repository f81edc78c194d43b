#include "vectorize/nest/writer.hpp"

#include "vectorize/analysis/trip_count.hpp"
#include "vectorize/loop/hints.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace lanewise::vectorize::nest {
namespace {

/// Whether no load of the loop reads what the loop has stored.
bool mayLoadFirst(Nest &nest, Recipe *loop) {
  const Recipes body = statementsOf(loop);
  return nest.allDependences(body, body, [&](const Recipe *load, const Recipe *other) {
    return load->is(Op::Store) || (load->is(Op::Load) && nest.distanceOf(load, other, loop) == 0 &&
                                   find(body, load) < find(body, other));
  });
}

} // namespace

MDNode *tagFor(const Loop &source, const Traits &traits, bool mayUnroll) {
  LLVMContext &context = source.getHeader()->getContext();
  SmallVector<MDNode *> properties;
  const auto set = [&](StringRef name, unsigned bits, unsigned value) {
    Metadata *number = ConstantAsMetadata::get(ConstantInt::get(context, APInt(bits, value)));
    properties.push_back(MDNode::get(context, {MDString::get(context, name), number}));
  };
  if (traits.staysScalar || traits.isRequested)
    set("llvm.loop.vectorize.enable", 1, traits.isRequested);
  if (!mayUnroll)
    properties.push_back(MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable")));
  if (traits.width)
    set("llvm.loop.vectorize.width", 32, traits.width);
  if (traits.interleave)
    set("llvm.loop.interleave.count", 32, traits.interleave);
  if (traits.expected)
    set(expectedLengthTag, 32, traits.expected);
  if (!traits.isReported)
    set(unreportedTag, 1, 1);
  if (traits.goesAcrossRows)
    set(acrossRowsTag, 1, 1);
  if (traits.isIndependent)
    set(independentTag, 1, 1);
  for (const StringRef technique : traits.techniques)
    properties.push_back(techniqueProperty(context, technique));
  return makePostTransformationMetadata(context, source.getLoopID(), {}, properties);
}

Writer::Writer(Nest &nest)
    : nest(nest), plan(nest.source.plan.context()), build(plan, nest.source.analyses.layout),
      rows_(outermost_), arrays_(declareScopes(nest.arrays())) {}

std::vector<Writer::Row> Writer::declareScopes(unsigned count) {
  LLVMContext &context = plan.context();
  MDBuilder metadata(context);
  MDNode *domain = metadata.createAnonymousAliasScopeDomain();
  SmallVector<Metadata *> scopes(count);
  for (Metadata *&scope : scopes)
    scope = metadata.createAnonymousAliasScope(domain);
  std::vector<Row> rows;
  for (Metadata *scope : scopes) {
    const auto isOther = [&](const Metadata *other) { return other != scope; };
    rows.push_back({rows_.front().values, MDNode::get(context, scope),
                    MDNode::get(context, filter_to_vector(scopes, isOther))});
    build.intrinsic(Intrinsic::experimental_noalias_scope_decl,
                    plan.liveIn(MetadataAsValue::get(context, rows.back().scope)),
                    Type::getVoidTy(context));
  }
  return rows;
}

/// The rows share what floats.
Details Writer::scopedDetails(Details details, const Row *array) const {
  const Row *row = details.floats ? nullptr : &rows_.front();
  for (const Row *part : {array, row})
    if (part) {
      details.scopes = MDNode::concatenate(details.scopes, part->scope);
      details.apartFrom = MDNode::concatenate(details.apartFrom, part->apartFrom);
    }
  return details;
}

Recipe *Writer::copy(const Recipe *recipe) {
  const Recipes operands =
      map_to_vector<4>(recipe->operands(), [&](Recipe *operand) { return valueOf(operand); });
  return build.make(recipe->op(), recipe->type(), operands,
                    isAccess(recipe)
                        ? scopedDetails(recipe->details, &arrays_[nest.arrayOf(recipe)])
                        : recipe->details);
}

Recipe *Writer::valueOf(Recipe *value) {
  if (Recipe *known = rows_.front().values.lookup(value))
    return known;
  if (value->is(Op::LiveIn))
    return value->value ? plan.liveIn(value->value) : plan.liveIn(value->expression);
  const auto buffer = saved.find(value);
  Recipe *made =
      buffer == saved.end() ? copy(value) : restore(value, buffer->second, /*floats=*/true);
  bind(value, made);
  return made;
}

void Writer::eachRow(Body body) {
  for (Row &row : MutableArrayRef(rows_)) {
    const SaveAndRestore<MutableArrayRef<Row>> one(rows_, row);
    body();
  }
}

Recipes Writer::scoped(ArrayRef<Recipe *> variables, Body body) {
  std::vector<Row> copies = rows_.vec();
  const SaveAndRestore<MutableArrayRef<Row>> inner(rows_, copies);
  body();
  Recipes values;
  for (const Row &row : rows_)
    for (const Recipe *variable : variables)
      values.push_back(row.values.at(variable));
  return values;
}

void Writer::bindAll(ArrayRef<Recipe *> variables, ArrayRef<Recipe *> values) {
  for (Row &row : rows_)
    for (const Recipe *variable : variables)
      row.values[variable] = values.consume_front();
}

Writer::Range Writer::rangeOf(const Recipe *loop) {
  const std::optional<Range> &range = (*this)[loop].range;
  if (range)
    return *range;
  const double expected = expectedIterations(nest.source.analyses.evolution, nest.sourceOf(loop));
  return {valueOf(firstOf(loop)), valueOf(endOf(loop)), static_cast<unsigned>(expected)};
}

void Writer::when(Recipe *condition, ArrayRef<Recipe *> variables, Body body) {
  bindAll(variables,
          build.when(condition, scoped(variables, [] {}), [&] { return scoped(variables, body); }));
}

void Writer::iterate(const Recipe *loop, const Traits &traits, const Range &range, Recipe *step,
                     ArrayRef<Recipe *> variables, Iteration iteration) {
  Traits all = traits;
  all.isReported &= isReported;
  if (range.limit || !step->isOne() || (*this)[loop].range || traits.isIndependent)
    all.expected = std::max(range.expected, 1U);
  if (isDistributed)
    all.techniques.push_back("distribution");
  techniques.insert_range(all.techniques);
  Recipe *length = build.sub(range.end, range.first);
  when(range.mayBeEmpty ? build.isNonZero(length) : nullptr, variables, [&] {
    Recipe *count = build.add(build.binary(Op::UDiv, build.add(length, -1), step), 1);
    // This changes nothing, but it tells the cost model.
    if (range.limit)
      count = build.intrinsic(Intrinsic::umin, {count, build.index(range.limit)});
    Recipe *region = build.openLoop();
    region->details.origin = loop->details.origin;
    region->details.loopTag = tagFor(nest.sourceOf(loop), all, !all.staysScalar && !range.limit);
    Recipe *done = build.phi(region, build.index(0));
    const Recipes phis = map_to_vector<4>(
        scoped(variables, [] {}), [&](Recipe *initial) { return build.phi(region, initial); });
    bindAll(variables, phis);
    iteration(build.add(build.mul(done, step), range.first));
    Recipes values = scoped(variables, [] {});
    done->addOperand(build.add(done, 1));
    build.breakIf(build.compare(CmpInst::ICMP_EQ, done->operand(1), count));
    build.close();
    for (auto [phi, value] : zip_equal(phis, values)) {
      phi->addOperand(value);
      value = build.result(region, value);
    }
    bindAll(variables, values);
  });
}

void Writer::repeat(Recipe *loop, ArrayRef<Recipe *> variables, Body body) {
  const Traits &traits = (*this)[loop];
  const auto once = [&](Recipe *counter) {
    bindAll(variables, scoped(variables, [&] {
              eachRow([&] { bind(counterOf(loop), counter); });
              body();
            }));
  };
  const auto jammed = [&](Recipe *counter) {
    std::vector<Row> rows = declareScopes(traits.jammed);
    for (auto [ahead, row] : enumerate(rows))
      row.values[counterOf(loop)] = build.add(counter, static_cast<std::int64_t>(ahead));
    const SaveAndRestore<MutableArrayRef<Row>> inner(rows_, rows);
    body();
  };
  const auto unrolled = [&](Recipe *counter) {
    techniques.insert("unrolled rows");
    for (std::int64_t ahead = 0; std::cmp_less(ahead, traits.unrolled); ++ahead)
      once(build.add(counter, ahead));
    // Neighbours in memory can then be accessed together.
    if (mayLoadFirst(nest, loop))
      for (Recipe *store : statementsIn(statementsOf(build.region()), Op::Store))
        store->moveTo(build.region());
  };

  Range range = rangeOf(loop);
  const SaveAndRestore reported(isReported);
  if (const unsigned count = traits.jammed * traits.unrolled; count > 1) {
    Recipe *middle =
        build.sub(range.end, build.binary(Op::URem, build.sub(range.end, range.first), count));
    iterate(loop, traits, {range.first, middle, range.expected / count, range.limit / count, true},
            build.index(count), variables,
            traits.jammed > 1 ? Iteration(jammed) : Iteration(unrolled));
    if (range.isWhole)
      return;
    range = {middle, range.end, range.expected % count, count - 1, true};
    isReported = false;
  }
  iterate(loop, traits, range, build.index(1), variables, once);
}

void Writer::repeat(ArrayRef<Recipe *> loops, Body body) {
  if (loops.empty())
    body();
  else
    repeat(loops.front(), {}, [&] { repeat(loops.drop_front(), body); });
}

void Writer::start(Recipe *loop) {
  eachRow([&] {
    for (const Recipe *phi : phisOf(loop))
      bind(phi, valueOf(phi->operand(0)));
  });
}

/// A result is carried like a phi, so that it outlasts a part of the loop that may be empty.
void Writer::run(Recipe *loop) {
  Recipes variables = phisOf(loop);
  for (Recipe *result : resultsOf(loop)) {
    variables.push_back(result);
    eachRow([&] { bind(result, build.zero(result->type())); });
  }
  repeat(loop, variables, [&] {
    write(statementsOf(loop));
    eachRow([&] {
      bindAll(variables, map_to_vector(variables, [&](const Recipe *variable) {
                return valueOf(variable->operand(1));
              }));
    });
  });
}

void Writer::write(Statements statements) {
  for (Recipe *statement : statements) {
    if (statement->is(Op::Loop)) {
      start(statement);
      run(statement);
    } else {
      eachRow([&] { bind(statement, copy(statement)); });
    }
  }
}

void Writer::tile(const Recipe *loop, Recipe *size, Body body) {
  Setting &setting = (*this)[loop];
  setting.whole = rangeOf(loop);
  const unsigned limit = size->integer() ? size->integer()->getZExtValue() : 0;
  Range tiles = setting.whole;
  tiles.expected = limit ? divideCeil(tiles.expected, limit) : 1;
  iterate(loop, {.isReported = false, .staysScalar = true}, tiles, size, {}, [&](Recipe *first) {
    Recipe *end = build.intrinsic(Intrinsic::smin, {build.add(first, size), tiles.end});
    // All tiles of lanes but the last fill their vectors.
    const unsigned expected =
        setting.isRequested && tiles.expected > 1 ? limit : setting.whole.expected / tiles.expected;
    setting.range = setting.tile = {first, end, expected, limit};
    body();
  });
}

Recipe *Writer::slotOf(const Recipe *value, ArrayRef<Recipe *> loops) {
  Recipe *&buffer = buffers_[value];
  if (!buffer) {
    buffer = plan.create(Op::Scratch, PointerType::get(plan.context(), 0));
    buffer->moveTo(plan.root(), &plan.root()->body().front());
  }
  std::int64_t bytes = bytesOf(value);
  for (const Recipe *loop : loops)
    bytes *= (*this)[loop].tile.limit;
  buffer->details.scale = bytes;
  Recipe *slot = buffer;
  for (const Recipe *loop : loops) {
    const Range &tile = (*this)[loop].tile;
    bytes /= tile.limit;
    slot = build.offset(slot, build.sub(valueOf(counterOf(loop)), tile.first), bytes);
  }
  return slot;
}

void Writer::save(Recipe *value, ArrayRef<Recipe *> loops) {
  eachRow([&] {
    Recipe *slot = slotOf(value, loops);
    build.store(slot, valueOf(value), nullptr, scopedDetails({}, nullptr));
  });
}

Recipe *Writer::restore(const Recipe *value, ArrayRef<Recipe *> loops, bool floats) {
  return build.make(Op::Load, value->type(), slotOf(value, loops),
                    scopedDetails({.floats = floats}, nullptr));
}

/// With their lifetimes marked, the buffers of different nests share the stack.
void Writer::finish() {
  for (Recipe *buffer : make_second_range(buffers_)) {
    Type *none = Type::getVoidTy(plan.context());
    build.intrinsic(Intrinsic::lifetime_start, buffer, none)->moveTo(plan.root(), buffer->next());
    build.intrinsic(Intrinsic::lifetime_end, buffer, none);
  }
  plan.prune();
}

} // namespace lanewise::vectorize::nest
