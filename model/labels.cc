#include "model/labels.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace plimsoll {
namespace {

// The buffer is a run of strings, key then value, each behind its length.
void Append(std::string& packed, std::string_view text) {
  const auto size = static_cast<uint32_t>(text.size());
  packed.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
}

std::string_view Take(std::string_view& packed) {
  uint32_t size = 0;
  std::memcpy(&size, packed.data(), sizeof size);
  const std::string_view text(packed.data() + sizeof size, size);
  packed.remove_prefix(sizeof size + size);
  return text;
}

}  // namespace

Labels::Labels(std::vector<Entry> entries) {
  if (entries.empty()) return;
  const auto by_key = [](const Entry& a, const Entry& b) { return a.first < b.first; };
  if (!std::is_sorted(entries.begin(), entries.end(), by_key)) std::stable_sort(entries.begin(), entries.end(), by_key);
  size_t size = 0;
  for (const auto& [key, value] : entries) size += 2 * sizeof(uint32_t) + key.size() + value.size();
  std::string packed;
  packed.reserve(size);
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + 1 < entries.size() && entries[i + 1].first == entries[i].first) continue;
    Append(packed, entries[i].first);
    Append(packed, entries[i].second);
  }
  packed_ = std::make_shared<const std::string>(std::move(packed));
}

std::optional<std::string_view> Labels::Find(std::string_view key) const {
  for (std::string_view rest = bytes(); !rest.empty();) {
    const bool found = Take(rest) == key;
    const std::string_view value = Take(rest);
    if (found) return value;
  }
  return std::nullopt;
}

bool Labels::Contains(const Labels& subset) const {
  for (std::string_view rest = subset.bytes(); !rest.empty();) {
    const std::string_view key = Take(rest);
    if (Find(key) != Take(rest)) return false;
  }
  return true;
}

std::vector<Labels::Entry> Labels::Entries() const {
  std::vector<Entry> entries;
  for (std::string_view rest = bytes(); !rest.empty();) {
    const std::string_view key = Take(rest);
    entries.emplace_back(key, Take(rest));
  }
  return entries;
}

Labels Labels::With(const Labels& overrides) const {
  std::vector<Entry> entries = Entries();
  for (const Entry& entry : overrides.Entries()) entries.push_back(entry);
  return Labels(std::move(entries));
}

}  // namespace plimsoll
