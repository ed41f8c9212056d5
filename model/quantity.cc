#include "model/quantity.h"

#include <absl/numeric/int128.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace plimsoll {
namespace {

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();

// digits x 10^exponent, plus a little more if `inexact`.
struct Decimal {
  absl::uint128 digits = 0;
  int64_t exponent = 0;
  bool inexact = false;
};

// Consumes "12", "1.5", "1." or ".5". Twenty digits leave room in 128 bits for the largest suffix, 2^60.
std::optional<Decimal> TakeNumber(std::string_view& text) {
  Decimal number;
  bool any_digit = false;
  bool in_fraction = false;
  int kept = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    if (!absl::ascii_isdigit(text[0])) break;
    any_digit = true;
    if (kept < 20) {
      number.digits = number.digits * 10 + (text[0] - '0');
      if (number.digits != 0) ++kept;
      if (in_fraction) --number.exponent;
    } else {
      number.inexact |= text[0] != '0';
      if (!in_fraction) ++number.exponent;
    }
  }
  return any_digit ? std::optional(number) : std::nullopt;
}

bool ApplySuffix(std::string_view suffix, Decimal& number) {
  if (suffix.empty()) return true;
  if (suffix.size() == 1) {
    const size_t step = std::string_view("num\0kMGTPE", 10).find(suffix[0]);
    if (step == std::string_view::npos || step == 3) return false;
    number.exponent += 3 * (static_cast<int64_t>(step) - 3);
    return true;
  }
  if (suffix.size() == 2 && suffix[1] == 'i') {
    const size_t step = std::string_view("KMGTPE").find(suffix[0]);
    if (step == std::string_view::npos) return false;
    number.digits <<= 10 * static_cast<int>(step + 1);
    return true;
  }
  if (suffix[0] != 'e' && suffix[0] != 'E') return false;
  suffix.remove_prefix(suffix[1] == '+' && !suffix.substr(2).starts_with('-') ? 2 : 1);
  int32_t exponent = 0;
  const auto [end, error] = std::from_chars(suffix.begin(), suffix.end(), exponent);
  number.exponent += exponent;
  return error == std::errc() && end == suffix.end();
}

int64_t RoundUp(Decimal number, int64_t shift) {
  if (number.digits == 0) return 0;
  int64_t exponent = number.exponent + shift;
  for (; exponent > 0 && number.digits <= kLargest; --exponent) number.digits *= 10;
  for (; exponent < 0 && number.digits != 0; ++exponent) {
    number.inexact |= number.digits % 10 != 0;
    number.digits /= 10;
  }
  return static_cast<int64_t>(std::min<absl::uint128>(number.digits + (number.inexact ? 1 : 0), kLargest));
}

}  // namespace

std::optional<Quantity> ParseQuantity(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  const int64_t sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  std::optional<Decimal> number = TakeNumber(text);
  if (!number || !ApplySuffix(text, *number)) return std::nullopt;
  const int64_t milli = RoundUp(*number, 3);
  const int64_t whole = milli == kLargest ? RoundUp(*number, 0) : DivideUp(milli, 1000);
  return Quantity{.milli = sign * milli, .whole = sign * whole};
}

}  // namespace plimsoll
