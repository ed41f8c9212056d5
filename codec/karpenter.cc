#include "codec/karpenter.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "codec/fields.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

std::string NameOf(Value object) { return object["metadata"]["name"].Text(); }

// "12.5%" gives 12.5; anything with no percent sign gives nothing.
std::optional<double> Percentage(Value value) {
  const std::string text = value.Text();
  double percent = 0;
  if (!text.ends_with('%')) return std::nullopt;
  if (!absl::SimpleAtod(text.substr(0, text.size() - 1), &percent)) value.Fail(Quoted(text) + " is not a percentage");
  return percent;
}

std::optional<NodeClass::Threshold> DecodeThreshold(Value value) {
  if (!value) return std::nullopt;
  const std::optional<double> percent = Percentage(value);
  if (!percent) return NodeClass::Threshold{.bytes = value.Amount().whole};
  return NodeClass::Threshold{.percent = *percent > 0 && *percent < 100 ? *percent : 0};  // 100% turns it off.
}

void DecodeKubelet(Value kubelet, NodeClass& into) {
  try {
    if (kubelet["maxPods"]) into.max_pods = kubelet["maxPods"].Integer();
    into.pods_per_core = kubelet["podsPerCore"].Integer();
    into.kube_reserved = DecodeLimits(kubelet["kubeReserved"]);
    into.system_reserved = DecodeLimits(kubelet["systemReserved"]);
    into.memory_eviction = DecodeThreshold(kubelet["evictionHard"]["memory.available"]);
    into.disk_eviction = DecodeThreshold(kubelet["evictionHard"]["nodefs.available"]);
  } catch (const InputError&) {
    into.has_expressions = true;  // Karpenter accepts an expression wherever a number goes.
  }
}

std::string ImageFamily(Value spec) {
  if (spec["amiFamily"]) return absl::AsciiStrToLower(spec["amiFamily"].Text());
  for (const Value term : spec["amiSelectorTerms"].Items()) {
    const std::string alias = term["alias"].Text();
    if (!alias.empty()) return alias.substr(0, alias.find('@'));
  }
  return "al2023";
}

// The volume that holds the kubelet's data: the one marked as root, else the image family's own device.
std::optional<int64_t> RootVolume(Value mappings, std::string_view family) {
  std::string_view device = "/dev/xvda";
  if (family == "bottlerocket") device = "/dev/xvdb";
  if (family.starts_with("windows")) device = "/dev/sda1";
  std::optional<int64_t> size;
  for (const Value mapping : mappings.Items()) {
    const Value volume = mapping["ebs"]["volumeSize"];
    if (!volume) continue;
    if (mapping["rootVolume"].Bool()) return volume.Amount().whole;
    if (family == "custom" || mapping["deviceName"].View() == device) size = volume.Amount().whole;
  }
  return size;
}

UnixSeconds TrueSince(Value status, std::string_view type) {
  const Value condition = FindCondition(status, type);
  return condition["status"].View() == "True" ? condition["lastTransitionTime"].Time() : 0;
}

}  // namespace

NodePool DecodeNodePool(Value object) {
  const Value spec = object.Require("spec");
  const Value nodes = spec["template"]["spec"];
  const Value status = object["status"];
  NodePool pool{
      .name = NameOf(object),
      .nodes = {.requirements = DecodeRequirements(nodes["requirements"]),
                .labels = DecodeSelectingLabels(spec["template"]["metadata"]["labels"]),
                .taints = DecodeTaints(nodes["taints"]),
                .startup_taints = DecodeTaints(nodes["startupTaints"]),
                .class_kind = nodes["nodeClassRef"]["kind"].Text(),
                .class_name = nodes["nodeClassRef"]["name"].Text()},
      .limits = DecodeLimits(spec["limits"]),
      .weight = static_cast<int32_t>(spec["weight"].Integer()),
      .ready = !object["metadata"]["deletionTimestamp"] && FindCondition(status, "Ready")["status"].View() != "False"};
  if (pool.nodes.class_kind.empty()) pool.nodes.class_kind = "EC2NodeClass";
  if (spec["replicas"]) pool.replicas = spec["replicas"].Integer();
  if (status["resources"]) pool.in_use = DecodeResources(status["resources"]);
  return pool;
}

NodeClass DecodeEc2NodeClass(Value object) {
  const Value spec = object["spec"];
  NodeClass decoded{.kind = "EC2NodeClass", .name = NameOf(object), .image_family = ImageFamily(spec)};
  for (const Value image : object["status"]["amis"].Items()) {
    decoded.images.push_back(DecodeRequirements(image["requirements"]));
  }
  for (const Value subnet : object["status"]["subnets"].Items()) {
    if (subnet["zone"]) decoded.zones.push_back(subnet["zone"].Text());
  }
  SortUnique(decoded.zones);
  decoded.root_volume = RootVolume(spec["blockDeviceMappings"], decoded.image_family);
  decoded.raid_instance_store = spec["instanceStorePolicy"].View() == "RAID0";
  DecodeKubelet(spec["kubelet"], decoded);
  return decoded;
}

NodeClass DecodeIbmNodeClass(Value object) {
  const Value spec = object["spec"];
  NodeClass decoded{.kind = "IBMNodeClass", .name = NameOf(object)};
  if (!spec["zone"].View().empty()) decoded.zones = {spec["zone"].Text()};
  if (!spec["instanceProfile"].View().empty()) decoded.instance_types = {spec["instanceProfile"].Text()};
  const Value bounds = spec["instanceRequirements"];
  decoded.bounds = {bounds["architecture"].Text(), bounds["minimumCPU"].Amount().milli,
                    std::min(bounds["minimumMemory"].Amount().whole, kMi) * kGi, bounds["maximumHourlyPrice"].Number()};
  DecodeKubelet(spec["kubelet"], decoded);
  return decoded;
}

NodeOverlay DecodeNodeOverlay(Value object) {
  const Value spec = object["spec"];
  NodeOverlay overlay{.name = NameOf(object),
                      .requirements = DecodeRequirements(spec["requirements"]),
                      .weight = static_cast<int32_t>(spec["weight"].Integer()),
                      .capacity = DecodeResources(spec["capacity"])};
  if (spec["price"]) overlay.price = spec["price"].Number();
  if (const std::optional<double> percent = Percentage(spec["priceAdjustment"])) {
    overlay.price_factor = 1 + *percent / 100;
  } else {
    overlay.price_offset = spec["priceAdjustment"].Number();
  }
  return overlay;
}

NodeClaim DecodeNodeClaim(Value object) {
  const Value status = object["status"];
  return {.name = NameOf(object),
          .labels = DecodeLabels(object["metadata"]["labels"]),
          .requirements = DecodeRequirements(object["spec"]["requirements"]),
          .requested = DecodeResources(object["spec"]["resources"]["requests"]),
          .capacity = DecodeResources(status["capacity"]),
          .allocatable = DecodeResources(status["allocatable"]),
          .node = status["nodeName"].Text(),
          .created = object["metadata"]["creationTimestamp"].Time(),
          .launched = TrueSince(status, "Launched"),
          .initialized = TrueSince(status, "Initialized")};
}

}  // namespace plimsoll
