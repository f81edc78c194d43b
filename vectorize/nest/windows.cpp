//     for c                                 left = a[0]
//       a[c] = a[c - 1] + a[c + 1]          for c by 4
//                                             r = a[c + 1..c + 4]
//                                             a[c..c + 3] = running sum of r, from left
//                                             left = its last
//
// The caller sees to it that nothing else changes a row's elements while the row needs them.
#include "vectorize/nest/windows.hpp"

using namespace llvm;

namespace lanewise::vectorize::nest {

std::optional<Windows> Windows::of(Nest &nest, Recipe *loop, unsigned columns) {
  Windows all(loop, columns);
  for (Recipe *statement : statementsOf(loop))
    if (!isAccess(statement) || strideOf(statement, loop) != Stride::Unit ||
        !is_contained({8U, 16U, 32U, 64U}, statement->data()->bits()) ||
        statement->data()->type()->isVectorTy() || !all.add(nest, statement))
      return std::nullopt;
  all.findCells(nest.source.plan);
  return all;
}

bool Windows::add(Nest &nest, Recipe *access) {
  // Elements that are further apart may as well be in different rows.
  constexpr std::int64_t maxCell = 8;
  Type *type = access->data()->type();
  const std::int64_t step = *signedStrideOf(access, loop_);
  for (const auto [number, window] : enumerate(windows_)) {
    const auto offset = nest.offsetOf(window.load, access);
    if (!offset || std::abs(*offset / step) > maxCell)
      continue;
    places_[access] = {number, *offset / step};
    // One access speaks for all, so they must agree on what they may alias.
    const auto tagOf = [](const Recipe *each) {
      return each->details.origin->getAAMetadata().TBAA;
    };
    return *offset % step == 0 && window.load->type() == type &&
           tagOf(window.load) == tagOf(access);
  }
  Plan &plan = nest.source.plan;
  places_[access] = {windows_.size(), 0};
  windows_.push_back(
      {plan.create(Op::Load, type, access->operand(0), access->details),
       plan.create(Op::Store, Type::getVoidTy(plan.context()),
                   {access->operand(0), plan.create(Op::LiveIn, type)}, access->details)});
  return true;
}

void Windows::findCells(Plan &plan) {
  for (const std::int64_t column : seq(columns_))
    for (const Recipe *access : statementsOf(loop_)) {
      Window &window = windows_[places_[access].window];
      const std::int64_t cell = places_[access].cell + column;
      if (access->is(Op::Store))
        window.written.insert(cell);
      else if (!window.written.contains(cell))
        window.read.insert(cell);
    }
  for (Window &window : windows_)
    for (const std::int64_t cell : concat<const std::int64_t>(window.read, window.written))
      if (window.read.contains(cell - columns_) || isOverwritten(window, cell))
        window.variables[cell - columns_] = plan.create(Op::LiveIn, window.load->type());
}

bool Windows::isRecurrent() const {
  return !phisOf(loop_).empty() || any_of(windows_, [&](const Window &window) {
    return any_of(window.written,
                  [&](std::int64_t cell) { return window.read.contains(cell - columns_); });
  });
}

Recipes Windows::variables() const {
  Recipes all = phisOf(loop_);
  for (const Window &window : windows_)
    append_range(all, make_second_range(window.variables));
  return all;
}

Recipe *Windows::load(Writer &out, const Window &window, Recipe *first, std::int64_t cell) const {
  return out
      .scoped(window.load,
              [&] {
                out.bind(counterOf(loop_), out.build.add(first, cell));
                out.write(window.load);
              })
      .front();
}

void Windows::store(Writer &out, const Window &window, Recipe *first, std::int64_t cell,
                    Recipe *value) const {
  out.scoped({}, [&] {
    out.bind(counterOf(loop_), out.build.add(first, cell));
    out.bind(window.store->operand(1), value);
    out.write(window.store);
  });
}

void Windows::start(Writer &out, Recipe *first) const {
  out.start(loop_);
  for (const Window &window : windows_)
    for (const auto &[cell, variable] : window.variables)
      out.bind(variable, load(out, window, first, cell));
}

void Windows::writeBlock(Writer &out, Recipe *first) const {
  std::vector<std::map<std::int64_t, Recipe *>> cells(windows_.size());
  for (auto [window, values] : zip_equal(windows_, cells)) {
    for (const auto &[cell, variable] : window.variables)
      values[cell] = out.valueOf(variable);
    for (const std::int64_t cell : window.read)
      if (!values.contains(cell))
        values[cell] = load(out, window, first, cell);
  }
  const Recipes phis = phisOf(loop_);
  const auto bindPhis = [&](ArrayRef<Recipe *> values) {
    for (const auto [phi, value] : zip_equal(phis, values))
      out.bind(phi, value);
  };
  for (const std::int64_t column : seq(columns_))
    bindPhis(out.scoped(phis, [&] {
      out.bind(counterOf(loop_), out.build.add(first, column));
      for (const Recipe *access : statementsOf(loop_)) {
        const Place place = places_.at(access);
        Recipe *&value = cells[place.window][place.cell + column];
        if (access->is(Op::Store))
          value = out.valueOf(access->operand(1));
        else
          out.bind(access, value);
      }
      bindPhis(
          map_to_vector(phis, [&](const Recipe *phi) { return out.valueOf(phi->operand(1)); }));
    }));
  for (auto [window, values] : zip_equal(windows_, cells)) {
    for (const std::int64_t cell : window.written)
      if (!isOverwritten(window, cell))
        store(out, window, first, cell, values[cell]);
    for (const auto &[cell, variable] : window.variables)
      out.bind(variable, values[cell + columns_]);
  }
}

void Windows::flush(Writer &out, Recipe *first) const {
  for (const Window &window : windows_)
    for (const auto &[cell, variable] : window.variables)
      if (isOverwritten(window, cell + columns_))
        store(out, window, first, cell, out.valueOf(variable));
}

} // namespace lanewise::vectorize::nest
