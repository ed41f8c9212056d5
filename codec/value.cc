#include "codec/value.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "codec/parsed_text.h"
#include "codec/tokens.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

namespace dom = simdjson::dom;
using Field = std::pair<std::string_view, Value>;

template <typename Cursor>
Value::Handle Pack(Cursor cursor) {
  return std::bit_cast<Value::Handle>(cursor);
}

dom::element Element(Value::Handle handle) { return std::bit_cast<dom::element>(handle); }

// A cursor is a document and a position on its tape; positions rise in reading order.
size_t Position(dom::element element) { return Pack(element)[1]; }

// "spec.containers[0].resources"
std::string PathTo(dom::element from, size_t target) {
  std::string path;
  while (Position(from) != target) {
    std::string step;
    dom::element child = from;
    if (from.is_object()) {
      for (const auto& [key, value] : dom::object(from)) {
        if (Position(value) > target) break;
        child = value;
        step = (path.empty() ? "" : ".") + Printable(key.substr(0, 253));
      }
    } else {
      size_t index = 0;
      for (const dom::element item : dom::array(from)) {
        if (Position(item) > target) break;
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

Value::operator bool() const { return text_ != nullptr && !Element(handle_).is_null(); }
bool Value::IsMap() const { return text_ != nullptr && Element(handle_).is_object(); }
bool Value::IsList() const { return text_ != nullptr && Element(handle_).is_array(); }
bool Value::IsString() const { return text_ != nullptr && Element(handle_).is_string(); }

Value Value::operator[](std::string_view key) const {
  if (!*this) return {};
  if (!IsMap()) Fail(NotAMap(*this));
  dom::element found;
  return Element(handle_).at_key(key).get(found) == simdjson::SUCCESS ? Value(text_, Pack(found)) : Value();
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
  const dom::array list = Element(handle_).get_array().value_unsafe();
  return {text_, Pack(list.begin()), Pack(list.end())};
}

Value::Range<Field> Value::Fields() const {
  if (!*this) return {};
  if (!IsMap()) Fail(NotAMap(*this));
  const dom::object map = Element(handle_).get_object().value_unsafe();
  return {text_, Pack(map.begin()), Pack(map.end())};
}

template <>
Value Value::Range<Value>::operator*() const {
  return {text_, Pack(*std::bit_cast<dom::array::iterator>(at_))};
}

template <>
void Value::Range<Value>::operator++() {
  auto cursor = std::bit_cast<dom::array::iterator>(at_);
  at_ = Pack(++cursor);
}

template <>
Field Value::Range<Field>::operator*() const {
  const auto cursor = std::bit_cast<dom::object::iterator>(at_);
  return {cursor.key(), Value(text_, Pack(cursor.value()))};
}

template <>
void Value::Range<Field>::operator++() {
  auto cursor = std::bit_cast<dom::object::iterator>(at_);
  at_ = Pack(++cursor);
}

std::string_view Value::View() const {
  if (!*this) return {};
  std::string_view text;
  if (Element(handle_).get(text) == simdjson::SUCCESS) return text;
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
  if (Element(handle_).get(flag) == simdjson::SUCCESS) return flag;
  const std::string word = absl::AsciiStrToLower(Text());
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  Fail(Quoted(View()) + " is not true or false");
}

int64_t Value::Integer(int64_t if_absent) const {
  if (!*this) return if_absent;
  int64_t whole = 0;
  if (Element(handle_).get(whole) == simdjson::SUCCESS || absl::SimpleAtoi(Text(), &whole)) return whole;
  const double number = Number();
  if (number != std::floor(number) || std::abs(number) > 1e15) Fail(Quoted(View()) + " is not a whole number in range");
  return static_cast<int64_t>(number);
}

double Value::Number(double if_absent) const {
  if (!*this) return if_absent;
  double number = 0;
  if (Element(handle_).get(number) == simdjson::SUCCESS) return number;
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

std::string Value::Json() const { return text_ == nullptr ? "null" : simdjson::minify(Element(handle_)); }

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
  return lines.at(Position(Element(handle_)));
}

void Value::Fail(std::string_view problem) const {
  std::string where;
  if (text_ != nullptr) {
    if (!text_->file.empty()) where = fmt::format("{}:{}: ", text_->file, Line());
    const std::string path = PathTo(text_->root, Position(Element(handle_)));
    if (!path.empty()) where += path + ": ";
  }
  throw InputError(where.append(problem));
}

}  // namespace plimsoll
