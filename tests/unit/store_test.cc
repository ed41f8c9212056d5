#include <gmock/gmock.h>

#include "tests/unit/admitted.h"

namespace plimsoll {
namespace {

using testing::StartsWith;

TEST(Store, ADaemonSetOfNegativePriorityTakesNoRoom) {
  Store store(PolicyFrom(""), TestCatalogs());
  const auto admitted = [&] {
    return Describe(Admit(*store.Publish(), WorkloadFrom(PodYaml("large", "memory: 6Gi")), {}).decision);
  };
  PutAll(store, NodeYaml("node", "cpu: 4, memory: 8Gi") + ControllerYaml("DaemonSet", "memory: 4Gi"));
  EXPECT_THAT(admitted(), StartsWith("denied never"));
  PutAll(store, PodYaml("placeholder", "memory: 4Gi", "nodeName: node, priority: -10",
                        "ownerReferences: [{kind: DaemonSet, name: app}]"));
  EXPECT_EQ(admitted(), "allowed later");
  store.Erase(Kind::kPod, KeyOf("default", "placeholder"));
  EXPECT_THAT(admitted(), StartsWith("denied never"));
}

TEST(Store, ARequestForADeviceClassIsAClaim) {
  EXPECT_THAT(Admitted(NodeYaml("node", "cpu: 4, memory: 8Gi"),
                       PodYaml("pod", "deviceclass.resource.kubernetes.io/gpu.nvidia.com: 1")),
              StartsWith("allowed unknown"));
}

TEST(Store, KarpenterTakesTheEbsZoneForTheZone) {
  const std::string cluster =
      NodeClassYaml("", "subnets: [{zone: us-east-1a}]") + NodePoolYaml("pool", OfTypes("m6i.large"));
  const auto in = [](const std::string& zone) {
    return PodYaml("pod", "cpu: 1", "nodeSelector: {topology.ebs.csi.aws.com/zone: " + zone + "}");
  };
  EXPECT_EQ(Admitted(cluster, in("us-east-1a")), "allowed later");
  EXPECT_NE(Admitted(cluster, in("us-east-1b")), "allowed later");
}

}  // namespace
}  // namespace plimsoll
