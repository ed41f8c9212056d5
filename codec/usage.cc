#include "codec/usage.h"

#include <algorithm>

#include "codec/fields.h"
#include "model/object.h"

namespace plimsoll {
namespace {

std::optional<Resources> CompleteUsage(Value map) {
  return map[kCpu] && map[kMemory] ? std::optional(DecodeResources(map)) : std::nullopt;
}

std::vector<NodeMetric::Consumer> DecodeConsumers(Value list, std::string_view usage_key) {
  std::vector<NodeMetric::Consumer> consumers;
  for (const Value item : list.Items()) {
    const Resources used = DecodeResources(item[usage_key]["resources"]);
    const std::string_view priority = item["priority"].View();
    consumers.push_back({KeyOf(item["namespace"].View(), item["name"].View()),
                         priority != "koord-batch" && priority != "koord-free", used.cpu, used.memory});
  }
  std::ranges::sort(consumers, {}, &NodeMetric::Consumer::key);
  return consumers;
}

}  // namespace

NodeUsage DecodeNodeUsage(Value object) {
  return {object["metadata"]["name"].Text(), object["timestamp"].Time(), CompleteUsage(object["usage"])};
}

PodUsage DecodePodUsage(Value object) {
  Resources used;
  for (const Value container : object["containers"].Items()) used += DecodeResources(container["usage"]);
  return {DecodeNamespace(object["metadata"]), object["metadata"]["name"].Text(), used.cpu, used.memory};
}

NodeMetric DecodeNodeMetric(Value object) {
  const Value status = object["status"];
  return {.name = object["metadata"]["name"].Text(),
          .at = status["updateTime"].Time(),
          .used = CompleteUsage(status["nodeMetric"]["nodeUsage"]["resources"]),
          .system = DecodeResources(status["nodeMetric"]["systemUsage"]["resources"]),
          .prod_reclaimable = DecodeResources(status["prodReclaimableMetric"]["resource"]["resources"]),
          .pods = DecodeConsumers(status["podsMetric"], "podUsage"),
          .host_applications = DecodeConsumers(status["hostApplicationMetric"], "usage")};
}

NodeTopology DecodeNodeTopology(Value object) {
  NodeTopology topology{.name = object["metadata"]["name"].Text()};
  for (const Value item : object["zones"].Items()) {
    if (item["type"].View() != "Node") continue;
    NodeTopology::Zone& zone = topology.zones.emplace_back();
    zone.name = item["name"].Text();
    for (const Value resource : item["resources"].Items()) {
      const std::string_view name = resource["name"].View();
      zone.capacity.Set(name, DecodeAmount(name, resource["capacity"]));
      zone.allocatable.Set(name, DecodeAmount(name, resource["allocatable"]));
    }
  }
  return topology;
}

}  // namespace plimsoll
