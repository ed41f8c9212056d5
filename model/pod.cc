#include "model/pod.h"

#include <algorithm>

namespace plimsoll {
namespace {

template <typename List>
auto Position(List& list, std::string_view name) {
  return std::partition_point(list.begin(), list.end(), [&](const auto& entry) { return entry.first < name; });
}

}  // namespace

std::optional<int64_t> FindMilli(const MilliList& list, std::string_view name) {
  const auto entry = Position(list, name);
  return entry != list.end() && entry->first == name ? std::optional(entry->second) : std::nullopt;
}

int64_t& MilliOf(MilliList& list, std::string_view name) {
  const auto entry = Position(list, name);
  return (entry != list.end() && entry->first == name ? entry : list.emplace(entry, name, 0))->second;
}

}  // namespace plimsoll
