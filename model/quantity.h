#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace plimsoll {

inline constexpr int64_t kMi = int64_t{1} << 20;
inline constexpr int64_t kGi = int64_t{1} << 30;

// A Kubernetes quantity ("1.5Gi", "250m", "16e9"), rounded away from zero as the API server rounds it.
// Both fields saturate instead of overflowing.
struct Quantity {
  int64_t milli = 0;
  int64_t whole = 0;
};

// Empty unless `text` follows Kubernetes' grammar exactly: "1K", "1gi" and "1GB" do not.
std::optional<Quantity> ParseQuantity(std::string_view text);

inline int64_t DivideUp(int64_t amount, int64_t by) { return amount / by + (amount % by > 0 ? 1 : 0); }

inline int64_t SaturatingAdd(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return b > 0 ? INT64_MAX : -INT64_MAX;
}

}  // namespace plimsoll
