// A read-only view of one value in a parsed JSON or YAML document.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/quantity.h"
#include "model/time.h"

namespace plimsoll {

struct ParsedText;

// Cheap to copy; valid until its parser reads another document (codec/json.h, codec/documents.h).
//
// A missing field and a null are both "absent": false in a condition, empty as text, a list or a map, and absent in
// every field. Scalars convert freely, since YAML authors leave numbers unquoted and quote booleans. Any other wrong
// type throws an InputError that names the file, line and field.
class Value {
 public:
  using Handle = std::array<uint64_t, 2>;  // The parser's own cursor, kept opaque because its header is heavy.

  template <typename Entry>
  class Range;

  Value() = default;
  Value(const ParsedText* text, Handle handle) : text_(text), handle_(handle) {}

  explicit operator bool() const;
  bool IsMap() const;
  bool IsList() const;
  bool IsString() const;

  Value operator[](std::string_view key) const;
  Value Require(std::string_view key) const;  // Throws if it is absent.
  void AllowOnly(std::initializer_list<std::string_view> keys) const;

  Range<Value> Items() const;
  Range<std::pair<std::string_view, Value>> Fields() const;

  std::string_view View() const;
  std::string Text() const { return std::string(View()); }
  std::vector<std::string> Texts() const;  // A list of scalars.
  bool Bool(bool if_absent = false) const;
  int64_t Integer(int64_t if_absent = 0) const;
  double Number(double if_absent = 0) const;
  Quantity Amount() const;   // Never negative.
  UnixSeconds Time() const;  // RFC 3339, or a date alone.

  std::string Json() const;  // Compact. Scalars that came from YAML are all strings.
  int Line() const;
  [[noreturn]] void Fail(std::string_view problem) const;

 private:
  const ParsedText* text_ = nullptr;
  Handle handle_{};
};

template <typename Entry>
class Value::Range {
 public:
  Range() = default;
  Range(const ParsedText* text, Handle first, Handle last) : text_(text), at_(first), last_(last) {}

  Range begin() const { return *this; }
  Range end() const { return {text_, last_, last_}; }
  bool empty() const { return at_ == last_; }

  Entry operator*() const;
  void operator++();
  bool operator==(const Range& other) const { return at_ == other.at_; }

 private:
  const ParsedText* text_ = nullptr;
  Handle at_{};
  Handle last_{};
};

template <>
Value Value::Range<Value>::operator*() const;
template <>
void Value::Range<Value>::operator++();
template <>
std::pair<std::string_view, Value> Value::Range<std::pair<std::string_view, Value>>::operator*() const;
template <>
void Value::Range<std::pair<std::string_view, Value>>::operator++();

}  // namespace plimsoll
