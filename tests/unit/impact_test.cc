#include "analyzers/impact.h"

#include <gmock/gmock.h>

#include "tests/unit/admitted.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> Names(const std::vector<Stranded>& stranded) {
  std::vector<std::string> names;
  names.reserve(stranded.size());
  for (const Stranded& each : stranded) names.push_back(each.name);
  return names;
}

// Once the pool "main" is cut from 4xlarge nodes to large ones.
std::vector<std::string> StrandedByShrinking(const std::string& node) {
  const auto cluster = ClusterFrom(NodeClassYaml() + NodePoolYaml("main", OfTypes("m5.4xlarge")) + node +
                                   PodYaml("big", "cpu: 8", "nodeName: n") + PodYaml("small", "cpu: 1", "nodeName: n"));
  const auto edited = ClusterFrom(NodePoolYaml("main", OfTypes("m5.large")));
  return Names(FindStranded(*cluster, Kind::kNodePool, *edited->node_pools.Find("main")));
}

TEST(Impact, APodIsStrandedOnlyIfItsOwnNodeWillNotTakeItBack) {
  const std::string size = "cpu: 16, memory: 60Gi";
  EXPECT_THAT(StrandedByShrinking(NodeYaml("n", size)), IsEmpty());
  EXPECT_THAT(StrandedByShrinking(NodeYaml("n", "cpu: 4, memory: 60Gi")), ElementsAre("big"));
  EXPECT_THAT(StrandedByShrinking(NodeYaml("n", size, "", "taints: [{key: retiring, effect: NoSchedule}]")),
              ElementsAre("big"));
  EXPECT_THAT(StrandedByShrinking(
                  NodeYaml("n", size, "karpenter.sh/nodepool: main, node.kubernetes.io/instance-type: m5.4xlarge")),
              ElementsAre("big"));
}

TEST(Impact, ADaemonSetThatGrowsStrandsWhatNoLongerFitsBesideItAndTheSidecars) {
  const auto stranded = [](const std::string& daemon, const std::string& policy = "") {
    const auto cluster =
        ClusterFrom(NodeYaml("n", "cpu: 4, memory: 8Gi") + PodYaml("pod", "memory: 5Gi", "nodeName: n"), policy);
    return Names(FindStranded(*cluster, Kind::kDaemonSet, WorkloadFrom(ControllerYaml("DaemonSet", daemon))));
  };
  EXPECT_THAT(stranded("memory: 3Gi"), IsEmpty());
  EXPECT_THAT(stranded("memory: 4Gi"), ElementsAre("pod"));
  EXPECT_THAT(stranded("memory: 3Gi", "sidecars: {memory: 1Gi}"), ElementsAre("pod"));
}

}  // namespace
}  // namespace plimsoll
