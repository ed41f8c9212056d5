#include "model/labels.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace plimsoll {
namespace {

// Every instance type and every node that Karpenter launches has these, and they would be most of its labels' bytes.
constexpr auto kCommonKeys = std::to_array<std::string_view>({
    label::kArch,
    label::kInstanceType,
    label::kBetaInstanceType,
    label::kInstanceFamily,
    "beta.kubernetes.io/arch",
    "karpenter.k8s.aws/instance-capability-flex",
    "karpenter.k8s.aws/instance-category",
    "karpenter.k8s.aws/instance-cpu",
    "karpenter.k8s.aws/instance-cpu-manufacturer",
    "karpenter.k8s.aws/instance-cpu-sustained-clock-speed-mhz",
    "karpenter.k8s.aws/instance-ebs-bandwidth",
    "karpenter.k8s.aws/instance-encryption-in-transit-supported",
    "karpenter.k8s.aws/instance-generation",
    "karpenter.k8s.aws/instance-hypervisor",
    "karpenter.k8s.aws/instance-local-nvme",
    "karpenter.k8s.aws/instance-memory",
    "karpenter.k8s.aws/instance-size",
    "cpu-manufacturer",  // From here on, as a catalog's attributes spell them.
    "cpu-sustained-clock-speed-mhz",
    "ebs-bandwidth",
    "encryption-in-transit-supported",
});

// The buffer is a run of strings, key then value. Each opens with a byte: its length if that is below kFirstCommon,
// else which common key it is, or kLong and then its length in four bytes.
constexpr size_t kLong = 255;
constexpr size_t kFirstCommon = kLong - kCommonKeys.size();

void Append(std::string& packed, std::string_view text) {
  const auto size = static_cast<uint32_t>(text.size());
  packed += static_cast<char>(size < kFirstCommon ? size : kLong);
  if (size >= kFirstCommon) packed.append(reinterpret_cast<const char*>(&size), sizeof size);
  packed += text;
}

void AppendKey(std::string& packed, std::string_view key) {
  const auto* common = std::ranges::find(kCommonKeys, key);
  if (common == kCommonKeys.end()) return Append(packed, key);
  packed += static_cast<char>(kFirstCommon + (common - kCommonKeys.begin()));
}

std::string_view Take(std::string_view& packed) {
  uint32_t size = static_cast<uint8_t>(packed.front());
  packed.remove_prefix(1);
  if (size >= kFirstCommon) {
    if (size != kLong) return kCommonKeys[size - kFirstCommon];
    std::memcpy(&size, packed.data(), sizeof size);
    packed.remove_prefix(sizeof size);
  }
  const std::string_view text(packed.data(), size);
  packed.remove_prefix(size);
  return text;
}

}  // namespace

Labels::Labels(std::vector<Entry> entries) {
  if (entries.empty()) return;
  const auto by_key = [](const Entry& a, const Entry& b) { return a.first < b.first; };
  if (!std::is_sorted(entries.begin(), entries.end(), by_key)) std::stable_sort(entries.begin(), entries.end(), by_key);
  size_t size = 0;
  for (const auto& [key, value] : entries) size += 2 + key.size() + value.size();
  std::string packed;
  packed.reserve(size);
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + 1 < entries.size() && entries[i + 1].first == entries[i].first) continue;
    AppendKey(packed, entries[i].first);
    Append(packed, entries[i].second);
  }
  packed.shrink_to_fit();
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

void Labels::ForEach(const std::function<void(std::string_view, std::string_view)>& visit) const {
  for (std::string_view rest = bytes(); !rest.empty();) {
    const std::string_view key = Take(rest);
    visit(key, Take(rest));
  }
}

std::vector<Labels::Entry> Labels::Entries() const {
  std::vector<Entry> entries;
  ForEach([&](std::string_view key, std::string_view value) { entries.emplace_back(key, value); });
  return entries;
}

Labels Labels::With(const Labels& overrides) const {
  std::vector<Entry> entries = Entries();
  for (const Entry& entry : overrides.Entries()) entries.push_back(entry);
  return Labels(std::move(entries));
}

}  // namespace plimsoll
