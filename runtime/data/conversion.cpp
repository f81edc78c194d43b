#include "runtime/data/conversion.hpp"

#include "support/element.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace lanewise {
namespace {

std::string subjectFor(const std::string &field) {
  return field.empty() ? "it" : fmt::format("its field '{}'", field);
}

/// As NumPy names the fields that are given no names.
bool isNumbered(const Record &record) {
  return llvm::all_of(llvm::enumerate(record.fields), [](const auto &field) {
    return field.value().name == fmt::format("f{}", field.index());
  });
}

} // namespace

Element recordForWide(Kind kind) {
  const Kind high = kind == Kind::Int128 ? Kind::Int64 : Kind::UInt64;
  return std::make_shared<const Record>(
      Record{"record", sizeOf(kind), {{"low", 0, Kind::UInt64, {}}, {"high", 8, high, {}}}});
}

Conversion::Conversion(const Element &from, Element to) : root_{{}, from, std::move(to)} {
  plan(root_);
}

void Conversion::plan(Step &step) {
  for (const Kind wide : {Kind::Int128, Kind::UInt128})
    if (!step.to.record && step.from == recordForWide(wide))
      step.from = wide;
  // Text is bytes of either sign.
  if (step.from == step.to ||
      (isByte(step.from.kind) && isByte(step.to.kind) && !step.field.empty()))
    step.from = step.to;
  else if (step.from.record && step.to.record)
    planFields(step);
  else if (step.from.record || step.to.record)
    obstacle_ = fmt::format("{} holds {}, not {}", subjectFor(step.field),
                            step.from.record ? "structs" : nameOf(step.from), nameOf(step.to));
  else if (!change_)
    change_ = {step.field, step.from.kind, step.to.kind};
}

void Conversion::planFields(Step &step) {
  const std::vector<Field> &given = step.from.record->fields;
  const std::vector<Field> &wanted = step.to.record->fields;
  const bool isByPosition = given.size() == wanted.size() && isNumbered(*step.from.record) &&
                            std::ranges::count(wanted, "f0", &Field::name) == 0;
  for (std::size_t position = 0; position < wanted.size() && obstacle_.empty(); ++position) {
    const Field &target = wanted[position];
    const auto source = isByPosition ? given.begin() + position
                                     : std::ranges::find(given, target.name, &Field::name);
    const std::string field = step.field + (step.field.empty() ? "" : ".") + target.name;
    if (source == given.end())
      obstacle_ = fmt::format("{} has no field '{}', only {}", subjectFor(step.field), target.name,
                              listFields(*step.from.record));
    else if (source->shape != target.shape)
      obstacle_ = fmt::format("{} has the shape [{}], not [{}]", subjectFor(field),
                              fmt::join(source->shape, ", "), fmt::join(target.shape, ", "));
    else
      plan(step.within.emplace_back(Step{field, source->element, target.element, source->offset,
                                         target.offset, productOf(target.shape)}));
  }
  for (const Field &field : given)
    if (obstacle_.empty() && !isByPosition &&
        std::ranges::count(wanted, field.name, &Field::name) == 0)
      obstacle_ = fmt::format("{} has the field '{:.80}', which {} lacks", subjectFor(step.field),
                              field.name, nameOf(step.to));
}

std::optional<Conversion::Misfit> Conversion::take(const Step &step, std::size_t count,
                                                   const std::byte *source, std::byte *target) {
  if (step.within.empty() && step.from.kind == step.to.kind) {
    std::copy_n(source, count * step.to.size(), target);
    return std::nullopt;
  }
  for (std::size_t index = 0; index < count;
       ++index, source += step.from.size(), target += step.to.size()) {
    for (const Step &inner : step.within)
      if (auto misfit = take(inner, inner.count, source + inner.source, target + inner.target)) {
        misfit->index = index;
        return misfit;
      }
    if (step.to.record)
      continue;
    if (const Value number = loadNumber(step.from.kind, source);
        !storeNumber(number, step.to.kind, false, target))
      return Misfit{index, step.field, formatNumber(number, step.from.kind), step.to.kind};
  }
  return std::nullopt;
}

std::optional<Conversion::Misfit> Conversion::apply(const Array &from, const Array &to) const {
  return take(root_, from.size(), from.bytes().data(), writableBytes(to));
}

} // namespace lanewise
