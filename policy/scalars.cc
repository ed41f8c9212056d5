#include "policy/scalars.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "codec/fields.h"
#include "model/text.h"

namespace plimsoll {
namespace {

bool IsLabelWord(std::string_view text) {
  const auto allowed = [](char each) { return absl::ascii_isalnum(each) || each == '-' || each == '_' || each == '.'; };
  return !text.empty() && text.size() <= 63 && absl::ascii_isalnum(text.front()) && absl::ascii_isalnum(text.back()) &&
         std::ranges::all_of(text, allowed);
}

}  // namespace

void ReadNumber(Value value, double least, double most, double& into) {
  into = value.Number(into);
  if (into < least || into > most) value.Fail(fmt::format("must be from {} to {}", least, most));
}

void ReadPercent(Value value, double& into) { ReadNumber(value, 0, 100, into); }

void ReadCount(Value value, int64_t& into) {
  into = value.Integer(into);
  if (into < 0 || into > 1'000'000'000) value.Fail("must be from 0 to 1000000000");
}

size_t ReadChoice(Value value, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, value.View());
  if (found == choices.end()) {
    value.Fail(Quoted(value.View()) + " is not one of " + Listed({choices.begin(), choices.end()}));
  }
  return found - choices.begin();
}

std::vector<Value> OneOrMany(Value value) {
  if (value && !value.IsList()) return {value};
  std::vector<Value> items;
  for (const Value item : value.Items()) items.push_back(item);
  return items;
}

std::vector<std::string> ReadNames(Value value) {
  std::vector<std::string> names;
  for (const Value item : OneOrMany(value)) {
    const std::string& name = names.emplace_back(item.View());
    if (name.empty() || name.find_first_of(",; \t\n") != std::string::npos) {
      item.Fail(Quoted(name) + " is not one name; write several as a list, like [a, b]");
    }
  }
  return names;
}

void CheckLabelKey(std::string_view key, Value where) {
  const size_t slash = key.find('/');
  const bool prefixed = slash != std::string_view::npos;
  if (IsLabelWord(prefixed ? key.substr(slash + 1) : key) && (!prefixed || IsDnsName(key.substr(0, slash)))) return;
  where.Fail(Quoted(key) + " is not a valid key; write it like gpu or example.com/gpu");
}

void CheckLabelValue(Value value) {
  if (value.View().empty() || IsLabelWord(value.View())) return;
  value.Fail(Quoted(value.View()) + " is not a valid label value: at most 63 letters and digits, with - _ . between");
}

Labels ReadLabels(Value map) {
  for (const auto& [key, value] : map.Fields()) {
    CheckLabelKey(key, value);
    CheckLabelValue(value);
  }
  return DecodeSelectingLabels(map);
}

void CheckMemoryUnit(Value amount) {
  const int64_t bytes = amount.Amount().whole;
  if (bytes > 0 && bytes < kMi) {
    amount.Fail(Quoted(amount.View()) + " is less than 1Mi; give a unit, like 512Mi or 16Gi");
  }
}

}  // namespace plimsoll
