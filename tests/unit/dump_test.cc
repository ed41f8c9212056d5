#include "kube/dump.h"

#include <gmock/gmock.h>

#include <set>

#include "codec/documents.h"
#include "codec/object.h"
#include "codec/yaml_writer.h"
#include "tests/unit/support.h"

namespace plimsoll {

extern const std::string_view kEveryField;

namespace {

using testing::HasSubstr;

void ForEachIn(const std::string& text, const std::function<void(Kind, Value)>& visit) {
  ForEachDocument(text, "f", [&](Value document) { ForEachObject(document, visit); });
}

Dump DumpOf(const std::string& text) {
  Dump dump;
  ForEachIn(text, [&](Kind kind, Value object) { dump.Add(kind, object); });
  return dump;
}

std::vector<std::pair<Kind, Object>> Decoded(const std::string& text) {
  std::vector<std::pair<Kind, Object>> objects;
  ForEachIn(text, [&](Kind kind, Value value) {
    if (const std::optional<Object> object = DecodeObject(kind, value)) objects.emplace_back(kind, *object);
  });
  return objects;
}

// What to compare of each type.
auto Parts(const auto& x) { return x; }
auto Parts(const Pod& x) {
  Pod rest = x;
  std::tie(rest.owner, rest.spec, rest.placement) = std::tuple(nullptr, nullptr, nullptr);
  return std::tuple(rest, *x.owner, *x.spec, *x.placement);
}
auto Parts(const Workload& x) { return std::tuple(x.kind, Parts(x.pod), x.replicas); }
auto Parts(const NodePool& x) { return std::tie(x.name, x.nodes, x.limits, x.weight, x.replicas, x.in_use, x.ready); }
auto Parts(const NodeClaim& x) {
  return std::tie(x.name, x.labels, x.requirements, x.requested, x.capacity, x.allocatable, x.node, x.created,
                  x.launched, x.initialized);
}
auto Parts(const LaunchFailure& x) { return std::tie(x.ns, x.name, x.claim, x.at); }
auto Parts(const Namespace& x) { return std::tie(x.name, x.labels); }
auto Parts(const ServiceSelector& x) { return std::tie(x.ns, x.name, x.selector); }
auto Parts(const Quota& x) { return std::tie(x.ns, x.name, x.requests, x.scoped); }
auto Parts(const DisruptionBudget& x) {
  return std::tie(x.ns, x.name, x.selector, x.min_available, x.max_unavailable, x.disruptions_allowed);
}
auto Parts(const AutoscalerStatus& x) { return std::tie(x.ns, x.name); }
auto Parts(const NodeUsage& x) { return std::tie(x.name, x.at, x.used); }
auto Parts(const PodUsage& x) { return std::tie(x.ns, x.name, x.cpu, x.memory); }
auto Parts(const NodeMetric::Consumer& x) { return std::tie(x.key, x.high_priority, x.cpu, x.memory); }
auto Parts(const NodeTopology::Zone& x) { return std::tie(x.name, x.capacity, x.allocatable); }
auto Parts(const NodeMetric& x) {
  return std::tuple(x.name, x.at, x.used, x.system, x.prod_reclaimable, Parts(x.pods.at(0)),
                    Parts(x.host_applications.at(0)));
}
auto Parts(const NodeTopology& x) { return std::tuple(x.name, Parts(x.zones.at(0))); }

TEST(Dumps, DecodeToTheSameObjectsOfEveryKind) {
  const auto before = Decoded(std::string(kEveryField));
  const std::string json = DumpOf(std::string(kEveryField)).Json();
  for (const std::string& text : {json, JsonToYaml(json)}) {
    const auto after = Decoded(text);
    ASSERT_EQ(after.size(), before.size());
    std::set<Kind> kinds;
    for (size_t i = 0; i < before.size(); ++i) {
      const auto same = [&]<typename T>(const T& object) {
        return Parts(object) == Parts(std::get<T>(after[i].second));
      };
      EXPECT_TRUE(std::visit(same, before[i].second)) << Info(before[i].first).name;
      kinds.insert(after[i].first);
    }
    EXPECT_EQ(kinds.size(), AllKinds().size());
  }
}

TEST(Dumps, HoldNothingPrivate) {
  ASSERT_THAT(std::string(kEveryField), HasSubstr("value: PRIVATE"));
  EXPECT_THAT(DumpOf(std::string(kEveryField)).Json(), testing::Not(HasSubstr("PRIVATE")));
}

TEST(Dumps, RememberWhatCouldNotBeReadEvenWhenDumpedAgain) {
  Dump dump = DumpOf(NodeYaml("a", "cpu: 4, memory: 8Gi"));
  EXPECT_EQ(ClusterFrom(dump.Json())->inventory->doubts().blind, "");
  dump.SetSource(Kind::kNodePool, Source::kForbidden);
  EXPECT_THAT(ClusterFrom(dump.Json())->inventory->doubts().blind, HasSubstr("nodepools is forbidden"));
  EXPECT_EQ(DumpOf(JsonToYaml(dump.Json())).Json(), dump.Json());
}

TEST(Dumps, AreRefusedWhenCutShort) {
  const std::string yaml = JsonToYaml(DumpOf(NodeYaml("a", "cpu: 4") + NodeYaml("b", "cpu: 8")).Json());
  for (size_t end = yaml.find('\n'); end + 1 < yaml.size(); end = yaml.find('\n', end + 1)) {
    EXPECT_NE(ErrorFrom([&] { ClusterFrom(yaml.substr(0, end)); }), "(no error)") << end;
  }
}

}  // namespace
}  // namespace plimsoll
