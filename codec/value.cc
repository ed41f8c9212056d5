#include "codec/value.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "codec/parsed_text.h"
#include "codec/tokens.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

namespace dom = simdjson::dom;
using Field = std::pair<std::string_view, Value>;

// "spec.containers[0].resources"
std::string PathTo(dom::element from, uint32_t target) {
  std::string path;
  while (PositionOf(from) != target) {
    std::string step;
    dom::element child = from;
    if (from.is_object()) {
      for (const auto& [key, value] : dom::object(from)) {
        if (PositionOf(value) > target) break;
        child = value;
        step = (path.empty() ? "" : ".") + Printable(key.substr(0, 253));
      }
    } else {
      size_t index = 0;
      for (const dom::element item : dom::array(from)) {
        if (PositionOf(item) > target) break;
        child = item;
        ++index;
      }
      step = fmt::format("[{}]", index - 1);
    }
    path += step;
    from = child;
  }
  return path;
}

std::string NotAMap(Value value) {
  const bool pasted = value.IsString() && value.View().find(kNoBreakSpace) != std::string_view::npos;
  return pasted ? "expected a map of fields; replace its no-break spaces with spaces" : "expected a map of fields";
}

}  // namespace

Value Value::At(const ParsedText* text, uint32_t position) {
  const dom::element element = CursorAt(text, position);
  Value value;
  value.text_ = text;
  value.position_ = position;
  if (element.is_string()) {
    value.type_ = Type::kString;
  } else if (element.is_object()) {
    value.type_ = Type::kMap;
  } else if (element.is_array()) {
    value.type_ = Type::kList;
  } else if (!element.is_null()) {
    value.type_ = Type::kOther;
  }
  return value;
}

Value Value::Find(std::string_view key) const {
  if (!IsMap()) Fail(NotAMap(*this));
  dom::element found;
  const bool present = CursorAt<dom::object>(text_, position_).at_key(key).get(found) == simdjson::SUCCESS;
  return present ? At(text_, PositionOf(found)) : Value();
}

Value Value::Require(std::string_view key) const {
  const Value found = (*this)[key];
  if (!found) Fail(fmt::format("\"{}\" is missing", key));
  return found;
}

void Value::AllowOnly(std::initializer_list<std::string_view> keys) const {
  for (const auto& [key, value] : Fields()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    const std::vector<std::string> known(keys.begin(), keys.end());
    const std::string meant = Closest(key, known);
    value.Fail(meant.empty() ? "unknown key; expected one of " + Listed(known, known.size())
                             : fmt::format("unknown key; did you mean \"{}\"?", meant));
  }
}

Value::Range<Value> Value::Items() const {
  if (!*this) return {};
  if (!IsList()) Fail("expected a list");
  const auto list = CursorAt<dom::array>(text_, position_);
  return {text_, PositionOf(list.begin()), PositionOf(list.end())};
}

Value::Range<Field> Value::Fields() const {
  if (!*this) return {};
  if (!IsMap()) Fail(NotAMap(*this));
  const auto map = CursorAt<dom::object>(text_, position_);
  return {text_, PositionOf(map.begin()), PositionOf(map.end())};
}

size_t Value::Count() const {
  if (IsList()) return CursorAt<dom::array>(text_, position_).size();
  return IsMap() ? CursorAt<dom::object>(text_, position_).size() : 0;
}

template <>
Value Value::Range<Value>::operator*() const {
  return At(text_, at_);
}

template <>
void Value::Range<Value>::operator++() {
  at_ = PositionOf(++CursorAt<dom::array::iterator>(text_, at_));
}

template <>
Field Value::Range<Field>::operator*() const {
  const auto cursor = CursorAt<dom::object::iterator>(text_, at_);
  return {cursor.key(), At(text_, PositionOf(cursor.value()))};
}

template <>
void Value::Range<Field>::operator++() {
  at_ = PositionOf(++CursorAt<dom::object::iterator>(text_, at_));
}

std::string_view Value::View() const {
  if (!*this) return {};
  std::string_view text;
  if (CursorAt(text_, position_).get(text) == simdjson::SUCCESS) return text;
  if (IsMap() || IsList()) Fail(IsMap() ? "expected a single value, not a map" : "expected a single value, not a list");
  return text_->spelled.emplace_back(Json());
}

std::vector<std::string> Value::Texts() const {
  std::vector<std::string> texts;
  for (const Value item : Items()) texts.push_back(item.Text());
  return texts;
}

bool Value::Bool(bool if_absent) const {
  if (!*this) return if_absent;
  bool flag = false;
  if (CursorAt(text_, position_).get(flag) == simdjson::SUCCESS) return flag;
  const std::string word = absl::AsciiStrToLower(Text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  Fail(Quoted(View()) + " is not true or false");
}

int64_t Value::Integer(int64_t if_absent) const {
  if (!*this) return if_absent;
  int64_t whole = 0;
  if (CursorAt(text_, position_).get(whole) == simdjson::SUCCESS || absl::SimpleAtoi(Text(), &whole)) return whole;
  const double number = Number();
  if (number != std::floor(number) || std::abs(number) > 1e15) Fail(Quoted(View()) + " is not a whole number in range");
  return static_cast<int64_t>(number);
}

double Value::Number(double if_absent) const {
  if (!*this) return if_absent;
  double number = 0;
  if (CursorAt(text_, position_).get(number) == simdjson::SUCCESS) return number;
  if (!absl::SimpleAtod(Text(), &number) || !std::isfinite(number)) Fail(Quoted(View()) + " is not a number");
  return number;
}

Quantity Value::Amount() const {
  if (!*this) return {};
  const std::optional<Quantity> amount = ParseQuantity(View());
  if (!amount) Fail(Quoted(View()) + " is not a quantity; write it like 2, 500m, 512Mi or 16Gi");
  if (amount->milli < 0) Fail(Quoted(View()) + " is negative");
  return *amount;
}

UnixSeconds Value::Time() const {
  const std::string text = Text();
  if (text.empty()) return 0;
  absl::Time time;
  if (!absl::ParseTime(text.size() > 10 ? absl::RFC3339_full : "%Y-%m-%d", text, &time, nullptr)) {
    Fail(Quoted(text) + " is not a time; write it like 2030-01-31 or 2030-01-31T12:00:00Z");
  }
  return absl::ToUnixSeconds(time);
}

std::string Value::Json() const { return text_ == nullptr ? "null" : simdjson::minify(CursorAt(text_, position_)); }

int Value::Line() const {
  if (text_ == nullptr) return 0;
  std::vector<int>& lines = text_->lines;
  if (lines.empty()) {
    // The tape has one word for the root, two for a number and one for every other token.
    lines.push_back(text_->first_line);
    ForEachToken(text_->json, [&](std::string_view token, int newlines) {
      const bool number = token[0] == '-' || absl::ascii_isdigit(token[0]);
      lines.insert(lines.end(), number ? 2 : 1, text_->first_line + newlines);
    });
  }
  return lines.at(position_);
}

void Value::Fail(std::string_view problem) const {
  std::string where;
  if (text_ != nullptr) {
    if (!text_->file.empty()) where = fmt::format("{}:{}: ", text_->file, Line());
    const std::string path = PathTo(text_->root, position_);
    if (!path.empty()) where += path + ": ";
  }
  throw InputError(where.append(problem));
}

}  // namespace plimsoll
