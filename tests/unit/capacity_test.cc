#include "analyzers/capacity.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cli/capacity_output.h"
#include "model/quantity.h"
#include "server/page_access.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Reported {
  explicit Reported(const std::string& yaml, const std::string& policy = "", const std::string& selector = "")
      : snapshot(ClusterFrom(yaml, policy)), report(ReportCapacity(*snapshot, ParseLabelSelector(selector), 1)) {}

  std::shared_ptr<const Snapshot> snapshot;
  CapacityReport report;
};

std::string On(const std::string& node, const std::string& ns, const std::string& requests) {
  static int count = 0;
  return PodYaml("p" + std::to_string(++count), requests, "nodeName: '" + node + "'", "namespace: '" + ns + "'");
}

std::string QuotaYaml(const std::string& ns, const std::string& name, const std::string& spec) {
  return "---\n{kind: ResourceQuota, metadata: {name: " + name + ", namespace: " + ns + "}, spec: {" + spec + "}}\n";
}

std::string InTeam(const std::string& ns, const std::string& team) {
  return "---\n{kind: Namespace, metadata: {name: " + ns + ", labels: {team: " + team + "}}}\n";
}

std::string GpuNode(const std::string& name, const std::string& type, const std::string& spec = "") {
  return NodeYaml(name, "cpu: 64, memory: 512Gi, nvidia.com/gpu: 8", "nvidia.com/gpu.product: " + type, spec);
}

TEST(Capacity, GroupsNamespacesAndSumsTheirBindingQuotas) {
  const Reported with(NodeYaml("n", "cpu: 64, memory: 64Gi") + InTeam("a", "red") + InTeam("b", "red") +
                          On("n", "a", "cpu: 1") + On("n", "b", "cpu: 2") + On("", "b", "cpu: 5") +
                          On("n", "red", "cpu: 7") + QuotaYaml("a", "wide", "hard: {cpu: 10, memory: 1Gi}") +
                          QuotaYaml("a", "tight", "hard: {requests.cpu: 4}") + QuotaYaml("b", "q", "hard: {cpu: 6}") +
                          QuotaYaml("b", "some", "hard: {cpu: 1}, scopes: [Terminating]"),
                      "tenants: {label: team}");
  ASSERT_EQ(with.report.tenants.size(), 2);
  const TenantRow& red = with.report.tenants[0];
  EXPECT_THAT(red.namespaces, ElementsAre("a", "b"));
  EXPECT_EQ(red.requests.resources.cpu, 3000);
  EXPECT_EQ(red.pending.cpu, 5000);
  EXPECT_EQ(red.quota, (Limits{{"cpu", 10'000}, {"memory", kGi}}));
  EXPECT_THAT(red.partial_quota, ElementsAre("memory"));
  EXPECT_EQ(with.report.tenants[1].name, "red (namespace)");
}

TEST(Capacity, CountsOnlyTheSelectedNodesAndTheirPods) {
  const std::string cluster = NodeYaml("a", "cpu: 1", "zone: x, disk: ssd") + NodeYaml("b", "cpu: 2", "zone: x") +
                              NodeYaml("c", "cpu: 4", "zone: z") + On("a", "t", "cpu: 100m") + On("c", "t", "cpu: 3");
  for (const auto& [selector, cores] : std::map<std::string, int>{{"", 7},
                                                                  {"zone=x", 3},
                                                                  {"zone==x, disk=ssd", 1},
                                                                  {"zone!=x", 4},
                                                                  {"zone in (x, z),!disk", 6},
                                                                  {"zone notin (z),disk", 1},
                                                                  {"zone=x,zone=z", 0}}) {
    EXPECT_EQ(Reported(cluster, "", selector).report.allocatable.resources.cpu, cores * 1000) << selector;
  }
  EXPECT_EQ(Reported(cluster, "", "zone=x").report.tenants.at(0).requests.resources.cpu, 100);
  for (const std::string bad : {"=x", "a=b,", "a in (b", "a b", "a=b=c", "!a=b"}) {
    EXPECT_THAT(ErrorFrom([&] { ParseLabelSelector(bad); }), HasSubstr("the selector")) << bad;
  }
}

TEST(Capacity, FindsStrandedDevicesAndTheLargestJob) {
  const std::string job = "cpu: 8, memory: 32Gi, nvidia.com/gpu: 1";
  const Reported with(GpuNode("starved", "NVIDIA-H100") + On("starved", "t", "cpu: 47") +
                      GpuNode("used", "NVIDIA-H100") + On("used", "t", job) +
                      On("used", "t", "cpu: 1, nvidia.com/gpu: 0") +
                      GpuNode("cordoned", "NVIDIA-A100", "unschedulable: true"));
  EXPECT_EQ(with.report.stranded.Devices("h100"), 6 + 1);  // 17 free cores feed two of eight, and 55 six of seven.
  EXPECT_EQ(with.report.stranded.Devices("a100"), 0);
  EXPECT_EQ(with.report.tenants.at(0).requests.Devices("h100"), 1);
  ASSERT_EQ(with.report.largest_jobs.size(), 2);
  EXPECT_EQ(with.report.largest_jobs[0].state, nullptr);
  EXPECT_EQ(with.report.largest_jobs[1].devices, 8);
  EXPECT_EQ(with.report.largest_jobs[1].cpu, 17'000);
}

TEST(Capacity, SplitsEachNodesPriceOnce) {
  const std::string size = "cpu: 10, memory: 10Gi";
  const Reported with(NodeYaml("full", size, "p: x") + On("full", "a", "cpu: 9, memory: 1Gi") +
                          On("full", "b", "cpu: 1, memory: 9Gi") + NodeYaml("half", size, "p: x") +
                          On("half", "a", "cpu: 5, memory: 1Gi") + NodeYaml("unpriced", size),
                      "pools: [{name: x, labels: {p: x}, price: 4}]");
  EXPECT_DOUBLE_EQ(with.report.tenants.at(0).hourly_cost, 2 + 2);
  EXPECT_DOUBLE_EQ(with.report.tenants.at(1).hourly_cost, 2);
  EXPECT_DOUBLE_EQ(with.report.idle_cost, 2);
  EXPECT_EQ(with.report.unpriced_nodes, 1);
  EXPECT_TRUE(with.report.prices_dates.empty());
}

TEST(Capacity, LaunchesOnlyWholeNodesWithinLimits) {
  const auto pool = [](const std::string& limits, int in_use) {
    return Reported(NodeClassYaml() + "---\n{kind: NodePool, metadata: {name: p}, status: {resources: {cpu: " +
                    std::to_string(in_use) + "}}, spec: {limits: {" + limits +
                    "}, template: {spec: {nodeClassRef: {kind: EC2NodeClass, name: default}, requirements: [" +
                    OfTypes("m6i.xlarge, m6i.4xlarge, g5.xlarge") + "]}}}}");
  };
  const Reported roomy = pool("cpu: 100", 80);
  EXPECT_EQ(roomy.report.pools.at(0).Severity(), "warning");
  EXPECT_EQ(roomy.report.pools.at(0).launchable.value().shape->machine->name, "m6i.xlarge");
  EXPECT_EQ(roomy.report.pools.at(0).launchable.value().nodes, 5);
  EXPECT_EQ(pool("cpu: 100", 97).report.pools.at(0).Severity(), "critical");
  EXPECT_FALSE(pool("cpu: 100", 97).report.pools.at(0).launchable);
  EXPECT_EQ(pool("", 97).report.pools.at(0).launchable.value().nodes, std::nullopt);
}

TEST(Capacity, NamesStayTextInASpreadsheet) {
  for (const auto& [name, cell] : std::map<std::string, std::string>{{"=1+1", "\"'=1+1\""},
                                                                     {"@x", "\"'@x\""},
                                                                     {"007", "\"'007\""},
                                                                     {"mar-1", "\"'mar-1\""},
                                                                     {"true", "\"'true\""},
                                                                     {"marketing", "\"marketing\""},
                                                                     {"a,\"b", "\"a,\"\"b\""}}) {
    const Reported with(NodeYaml("n", "cpu: 4") + On("n", name, "cpu: 1500m"));
    EXPECT_THAT(CapacityCsv(with.report, "tenants"), HasSubstr(fmt::format("\r\n{0},{0},1.5,", cell)));
  }
}

TEST(Page, KnowsLoopbackNamesFromLookAlikes) {
  for (const auto* host : {"localhost", "LOCALHOST:80", "127.0.0.1:8090", "127.1.2.3", "[::1]:1"}) {
    EXPECT_TRUE(NamesLoopback(host)) << host;
  }
  for (const auto* host : {"", ":8090", "0.0.0.0:1", "[::]:1", "[", "localhost.example.com", "127.0.0.1.example.com"}) {
    EXPECT_FALSE(NamesLoopback(host)) << host;
  }
}

}  // namespace
}  // namespace plimsoll
