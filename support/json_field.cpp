#include "support/json_faults.hpp"

#include <algorithm>

namespace lanewise {

using namespace json;

void JsonField::expect(bool isRight, std::string_view what) const {
  if (!isRight)
    badJson("{} is of the wrong type; make it {}", describe(key_), what);
}

std::optional<JsonField> JsonField::find(std::string_view name) const {
  std::optional<JsonField> found;
  for (const JsonField &member : members())
    if (member.key_ == name && std::exchange(found, member))
      badJson("'{}' is given twice; give it once", name);
  return found && !found->json_->is_null() ? found : std::nullopt;
}

JsonField JsonField::at(std::string_view name) const {
  const std::optional<JsonField> member = find(name);
  if (!member)
    badJson("{} has no '{}'; add it", describe(key_), name);
  return *member;
}

void JsonField::allowOnly(std::initializer_list<std::string_view> names) const {
  for (const JsonField &member : members())
    if (std::ranges::find(names, member.key_) == names.end())
      unknownMember(key_, member.key_, names);
}

std::vector<JsonField> JsonField::members() const {
  expect(json_->is_object(), "an object");
  std::vector<JsonField> members;
  members.reserve(json_->size());
  for (const auto &[key, member] : json_->get_ref<const Json::object_t &>())
    members.emplace_back(member, key);
  return members;
}

std::vector<JsonField> JsonField::items() const {
  expect(json_->is_array(), "a list");
  std::vector<JsonField> items;
  for (const Json &item : *json_)
    items.emplace_back(item, key_);
  return items;
}

const std::string &JsonField::asText(std::size_t limit) const {
  expect(json_->is_string(), "a string");
  const auto &text = json_->get_ref<const std::string &>();
  if (text.size() > limit)
    tooLong(describe(key_), limit);
  return text;
}

bool JsonField::asBoolean() const {
  expect(json_->is_boolean(), "true or false");
  return json_->get<bool>();
}

std::uint64_t JsonField::asCount() const {
  if (!json_->is_number_unsigned())
    badJson("{} has a value that is no count; give a whole number from 0", describe(key_));
  return json_->get<std::uint64_t>();
}

Value JsonField::number() const {
  if (json_->is_binary() && !numbers())
    return json_->get_binary().element(0);
  if (json_->is_boolean())
    return std::uint64_t{asBoolean()};
  if (json_->is_number_unsigned())
    return asCount();
  if (json_->is_number())
    return json_->is_number_float() ? Value(asNumber<double>()) : asNumber<std::int64_t>();
  return json_->is_string() ? specialNumber(asText(std::string::npos)) : Value();
}

} // namespace lanewise
