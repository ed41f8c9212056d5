// A read-only view of one value in a parsed JSON or YAML document.
#pragma once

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
  template <typename Entry>
  class Range;

  Value() = default;
  static Value At(const ParsedText* text, uint32_t position);

  explicit operator bool() const { return type_ != Type::kAbsent; }
  bool IsMap() const { return type_ == Type::kMap; }
  bool IsList() const { return type_ == Type::kList; }
  bool IsString() const { return type_ == Type::kString; }

  Value operator[](std::string_view key) const { return *this ? Find(key) : Value(); }
  Value Require(std::string_view key) const;  // Throws if it is absent.
  void AllowOnly(std::initializer_list<std::string_view> keys) const;

  Range<Value> Items() const;
  Range<std::pair<std::string_view, Value>> Fields() const;
  size_t Count() const;  // Of a list's items or a map's fields; zero for anything else.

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
  enum class Type : uint8_t { kAbsent, kMap, kList, kString, kOther };

  Value Find(std::string_view key) const;

  // Two words, so that it travels in registers. The parser's own types stay out of here because its header is heavy.
  const ParsedText* text_ = nullptr;
  uint32_t position_ = 0;
  Type type_ = Type::kAbsent;
};

template <typename Entry>
class Value::Range {
 public:
  Range() = default;
  Range(const ParsedText* text, uint32_t first, uint32_t last) : text_(text), at_(first), last_(last) {}

  Range begin() const { return *this; }
  Range end() const { return {text_, last_, last_}; }
  bool empty() const { return at_ == last_; }

  Entry operator*() const;
  void operator++();
  bool operator==(const Range& other) const { return at_ == other.at_; }

 private:
  const ParsedText* text_ = nullptr;
  uint32_t at_ = 0;
  uint32_t last_ = 0;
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
