#include "model/selector.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "model/text.h"

namespace plimsoll {
namespace {

constexpr std::array<std::string_view, 8> kOperatorNames = {"In", "NotIn", "Exists", "DoesNotExist",
                                                            "Gt", "Lt",    "Gte",    "Lte"};

std::optional<int64_t> ParseInteger(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

template <typename Constraints>
auto Position(Constraints& constraints, std::string_view key) {
  return std::partition_point(constraints.begin(), constraints.end(), [&](const auto& each) { return each.key < key; });
}

}  // namespace

std::string_view Name(Operator op) { return kOperatorNames.at(static_cast<size_t>(op)); }

std::optional<Operator> ParseOperator(std::string_view name) {
  const auto* found = std::ranges::find(kOperatorNames, name);
  if (found == kOperatorNames.end()) return std::nullopt;
  return static_cast<Operator>(found - kOperatorNames.begin());
}

Requirements RequireAll(const Labels& labels) {
  Requirements requirements;
  for (const auto& [key, value] : labels.Entries()) {
    requirements.push_back({std::string(key), Operator::kIn, {std::string(value)}});
  }
  return requirements;
}

std::string Describe(const Requirement& requirement) {
  const auto& [key, op, values] = requirement;
  if (op == Operator::kIn && values.size() == 1) return fmt::format("{}={}", key, values[0]);
  if (op == Operator::kExists || op == Operator::kDoesNotExist) return fmt::format("{} {}", key, Name(op));
  return fmt::format("{} {} [{}]", key, Name(op), Listed(values));
}

ValueSet::ValueSet(Operator op, std::vector<std::string> values)
    : open_(op != Operator::kIn && op != Operator::kDoesNotExist),
      absent_(op == Operator::kNotIn || op == Operator::kDoesNotExist) {
  if (op == Operator::kExists || op == Operator::kDoesNotExist) return;
  if (op == Operator::kIn || op == Operator::kNotIn) {
    values_ = std::move(values);
    SortUnique(values_);
    return;
  }
  Range range{std::numeric_limits<int64_t>::min(), std::numeric_limits<int64_t>::max()};
  const std::optional<int64_t> bound = values.size() == 1 ? ParseInteger(values[0]) : std::nullopt;
  if (!bound || (op == Operator::kGt && *bound == range.max) || (op == Operator::kLt && *bound == range.min)) {
    open_ = false;  // The scheduler matches nothing with a bound that it cannot read.
    return;
  }
  if (op == Operator::kGt || op == Operator::kGte) range.min = *bound + (op == Operator::kGt ? 1 : 0);
  if (op == Operator::kLt || op == Operator::kLte) range.max = *bound - (op == Operator::kLt ? 1 : 0);
  range_ = range;
}

bool ValueSet::Allows(std::optional<std::string_view> value) const {
  if (!value) return absent_;
  if (std::binary_search(values_.begin(), values_.end(), *value) == open_) return false;
  if (!range_) return true;
  const std::optional<int64_t> number = ParseInteger(*value);
  return number && *number >= range_->min && *number <= range_->max;
}

bool ValueSet::Intersects(const ValueSet& other) const {
  if (absent_ && other.absent_) return true;
  if (!open_) return std::ranges::any_of(values_, [&](const std::string& value) { return other.Allows(value); });
  if (!other.open_) return other.Intersects(*this);
  if (!range_ && !other.range_) return true;
  const Range mine = range_ ? *range_ : *other.range_;
  const Range theirs = other.range_.value_or(mine);
  return std::max(mine.min, theirs.min) <= std::min(mine.max, theirs.max);
}

bool ValueSet::IsSubsetOf(const ValueSet& other) const {
  if (absent_ && !other.absent_) return false;
  if (!open_) return std::ranges::all_of(values_, [&](const std::string& value) { return other.Allows(value); });
  return other.open_ && !other.range_ &&
         std::ranges::none_of(other.values_, [&](const std::string& value) { return Allows(value); });
}

void ValueSet::Narrow(const ValueSet& other) {
  if (open_ && !other.open_) {
    ValueSet listed = other;
    listed.Narrow(*this);
    *this = std::move(listed);
    return;
  }
  absent_ = absent_ && other.absent_;
  if (!open_) {
    std::erase_if(values_, [&](const std::string& value) { return !other.Allows(value); });
    return;
  }
  const auto added = values_.insert(values_.end(), other.values_.begin(), other.values_.end());
  std::inplace_merge(values_.begin(), added, values_.end());
  values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
  if (!other.range_) return;
  const Range mine = range_.value_or(*other.range_);
  range_ = Range{std::max(mine.min, other.range_->min), std::min(mine.max, other.range_->max)};
}

void Selector::Add(const Requirements& requirements) {
  for (const Requirement& each : requirements) Add(each.key, ValueSet(each.op, each.values));
}

void Selector::Add(std::string_view key, ValueSet values) {
  const auto at = Position(constraints_, key);
  if (at != constraints_.end() && at->key == key) {
    at->values.Narrow(values);
  } else {
    constraints_.insert(at, {std::string(key), std::move(values)});
  }
}

void Selector::Remove(std::string_view key) {
  std::erase_if(constraints_, [&](const Constraint& each) { return each.key == key; });
}

const ValueSet* Selector::Find(std::string_view key) const {
  const auto found = std::ranges::find_if(constraints_, [&](const Constraint& each) { return each.key == key; });
  return found == constraints_.end() ? nullptr : &found->values;
}

const std::vector<std::string>& Selector::NamedValues(std::string_view key) const {
  static const std::vector<std::string> none;
  const ValueSet* values = Find(key);
  return values != nullptr && values->Finite() != nullptr ? *values->Finite() : none;
}

bool Selector::Matches(const Labels& labels) const {
  return std::ranges::all_of(constraints_,
                             [&](const Constraint& each) { return each.values.Allows(labels.Find(each.key)); });
}

bool Selector::IsSatisfiable() const {
  return std::ranges::none_of(constraints_, &ValueSet::IsEmpty, &Constraint::values);
}

bool Selector::Intersects(const Selector& other) const {
  return std::ranges::all_of(constraints_, [&](const Constraint& each) {
    const ValueSet* theirs = other.Find(each.key);
    return each.values.Intersects(theirs != nullptr ? *theirs : each.values);
  });
}

}  // namespace plimsoll
