#include "model/accelerator.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

namespace plimsoll {
namespace {

// Those that are known before launch come first.
constexpr auto kTypeLabels = std::to_array<std::string_view>({
    label::kGpuName,
    label::kAcceleratorName,
    "eks.amazonaws.com/instance-gpu-name",
    "eks.amazonaws.com/instance-accelerator-name",
    "karpenter.azure.com/sku-gpu-name",
    "cloud.google.com/gke-accelerator",
    "cloud.google.com/gke-tpu-accelerator",
    "k8s.amazonaws.com/accelerator",
    label::kAcceleratorType,
    label::kNebulaAcceleratorType,
    label::kGpuProduct,
    "amd.com/gpu.product-name",
    "node.koordinator.sh/gpu-model",
});

constexpr auto kWholeDevices = std::to_array<std::string_view>(
    {kNvidiaGpu, "amd.com/gpu", "aws.amazon.com/neuron", "habana.ai/gaudi", "google.com/tpu", "gpu.intel.com/i915"});

// Words that name the maker or the packaging, not the chip.
constexpr auto kNoise = std::to_array<std::string_view>(
    {"nvidia", "tesla", "geforce", "quadro",     "amd",  "instinct", "aws",    "habana", "intel",     "pcie", "nvl",
     "oam",    "ac",    "pc",      "generation", "mega", "edition",  "shared", "server", "blackwell", "gpu"});

std::vector<std::string> Words(std::string_view spelling) {
  std::vector<std::string> words(1);
  for (const char letter : spelling) {
    if (absl::ascii_isalnum(letter)) {
      words.back() += absl::ascii_tolower(letter);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace

AcceleratorType AcceleratorType::Parse(std::string_view spelling) {
  AcceleratorType type;
  const std::vector<std::string> words = Words(spelling);
  for (const std::string& word : words) {
    if (word == "mig") break;  // A profile follows, and its size is the slice's.
    int number = 0;
    const std::string_view unit = std::from_chars(word.data(), word.data() + word.size(), number).ptr;
    if (number > 0 && !type.model.empty() && (unit == "q" || unit == "c")) break;  // A vGPU profile: "A10-24Q".
    if (number > 0 && unit == "gb") {
      type.gigabytes = number;
    } else if (std::ranges::find(kNoise, word) == kNoise.end() && !word.starts_with("sxm") &&
               !word.starts_with("hbm")) {
      type.model += word;
    }
  }
  // A name that is all noise still names something, which no node will offer.
  if (type.model.empty() && !words.empty()) type.model = words.front();
  return type;
}

bool AcceleratorType::IsGeneric() const {
  constexpr auto kYesOrNo =
      std::to_array<std::string_view>({"true", "false", "present", "none", "enabled", "vgpu", "neuron"});
  return std::ranges::find(kNoise, model) != kNoise.end() || std::ranges::find(kYesOrNo, model) != kYesOrNo.end();
}

Accelerator FindAccelerator(const Labels& labels, const Resources& capacity) {
  Accelerator found;
  for (const std::string_view key : kTypeLabels) {
    const std::string_view value = labels.Get(key);
    if (value.empty() || AcceleratorType::Parse(value).IsGeneric()) continue;
    found = {.type = AcceleratorType::Parse(value), .label_key = std::string(key), .label_value = std::string(value)};
    break;
  }
  found.resource = AcceleratorResourceIn(capacity);
  found.count = capacity.Get(found.resource);
  return found;
}

bool IsAcceleratorLabel(std::string_view key) { return std::ranges::find(kTypeLabels, key) != kTypeLabels.end(); }

bool IsAcceleratorResource(std::string_view resource) {
  return std::ranges::find(kWholeDevices, resource) != kWholeDevices.end() || resource == "nvidia.com/gpu.shared" ||
         resource.starts_with("nvidia.com/mig-") || resource.starts_with("aws.amazon.com/neuron");
}

std::string_view AcceleratorResourceIn(const Resources& resources) {
  if (resources.others.empty()) return {};
  for (const std::string_view whole : kWholeDevices) {
    if (resources.Get(whole) > 0) return whole;
  }
  for (const auto& [name, amount] : resources.others) {
    if (amount > 0 && IsAcceleratorResource(name)) return name;
  }
  return {};
}

std::string_view UsualResource(const AcceleratorType& type) {
  const std::string& model = type.model;
  if (model.starts_with("inferentia") || model.starts_with("trainium")) return "aws.amazon.com/neuron";
  if (model.starts_with("mi") || model.starts_with("radeon")) return "amd.com/gpu";
  if (model.starts_with("gaudi")) return "habana.ai/gaudi";
  return model.starts_with("tpu") ? "google.com/tpu" : kNvidiaGpu;
}

std::string PoolIdentity(const Accelerator& accelerator) {
  if (!accelerator.Present()) return {};
  const std::string type = accelerator.type.empty() ? "UNLABELLED" : absl::AsciiStrToUpper(accelerator.type.model);
  return fmt::format("{}:{}", type, accelerator.count);
}

Accelerator SplitPoolIdentity(std::string_view identity) {
  const size_t colon = identity.find(':');
  if (colon == std::string_view::npos) return {};
  Accelerator split{.type = AcceleratorType::Parse(identity.substr(0, colon))};
  const auto [end, error] = std::from_chars(identity.begin() + colon + 1, identity.end(), split.count);
  const bool well_formed = error == std::errc() && end == identity.end() && split.count > 0 && !split.type.empty();
  return well_formed ? split : Accelerator{};
}

}  // namespace plimsoll
