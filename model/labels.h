#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace plimsoll {

namespace label {
inline constexpr std::string_view kTier = "plimsoll.dev/tier";
inline constexpr std::string_view kDefaultTier = "plimsoll.dev/default-tier";
inline constexpr std::string_view kAcceleratorType = "plimsoll.dev/accelerator-type";
inline constexpr std::string_view kNebulaAcceleratorType = "nebula.inftyai.com/accelerator-type";
inline constexpr std::string_view kPool = "plimsoll.dev/pool";
inline constexpr std::string_view kHostname = "kubernetes.io/hostname";
inline constexpr std::string_view kArch = "kubernetes.io/arch";
inline constexpr std::string_view kOs = "kubernetes.io/os";
inline constexpr std::string_view kZone = "topology.kubernetes.io/zone";
inline constexpr std::string_view kRegion = "topology.kubernetes.io/region";
inline constexpr std::string_view kInstanceType = "node.kubernetes.io/instance-type";
inline constexpr std::string_view kBetaInstanceType = "beta.kubernetes.io/instance-type";
inline constexpr std::string_view kNodePool = "karpenter.sh/nodepool";
inline constexpr std::string_view kCapacityType = "karpenter.sh/capacity-type";
inline constexpr std::string_view kInstanceFamily = "karpenter.k8s.aws/instance-family";
inline constexpr std::string_view kGpuName = "karpenter.k8s.aws/instance-gpu-name";
inline constexpr std::string_view kAcceleratorName = "karpenter.k8s.aws/instance-accelerator-name";
inline constexpr std::string_view kGpuProduct = "nvidia.com/gpu.product";
// Stands for the node's name in a selector (matchFields, spec.nodeName). No real label can be spelt this way.
inline constexpr std::string_view kNodeName = "(node name)";
}  // namespace label

// An immutable label set. It is one shared buffer, because a large cluster holds millions of labels: copies are cheap.
class Labels {
 public:
  using Entry = std::pair<std::string_view, std::string_view>;

  Labels() = default;
  Labels(std::initializer_list<Entry> entries) : Labels(std::vector<Entry>(entries)) {}
  explicit Labels(std::vector<Entry> entries);  // Of two entries with one key, the later wins.

  std::optional<std::string_view> Find(std::string_view key) const;
  std::string_view Get(std::string_view key) const { return Find(key).value_or(""); }
  bool Contains(const Labels& subset) const;
  bool empty() const { return packed_ == nullptr; }

  // Both go by key.
  void ForEach(const std::function<void(std::string_view key, std::string_view value)>& visit) const;
  std::vector<Entry> Entries() const;
  Labels With(const Labels& overrides) const;

  // For interning: equal label sets have equal bytes, and IsShared() says whether another copy is alive.
  std::string_view bytes() const { return packed_ ? std::string_view(*packed_) : std::string_view(); }
  bool IsShared() const { return packed_.use_count() > 1; }

  bool operator==(const Labels& other) const { return bytes() == other.bytes(); }
  template <typename H>
  friend H AbslHashValue(H hash, const Labels& labels) {
    return H::combine(std::move(hash), labels.bytes());
  }

 private:
  std::shared_ptr<const std::string> packed_;
};

}  // namespace plimsoll
