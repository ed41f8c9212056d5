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

TEST(Store, APoolLendsObservedMemoryOnlyWhileItSharesTheClass) {
  Store store(PolicyFrom(""), TestCatalogs());
  const auto borrower = [&] {
    const auto snapshot = store.Publish();
    const auto is_it = [](const auto& group) { return group->pool().name == "borrower"; };
    return *std::ranges::find_if(snapshot->inventory->groups(), is_it);
  };
  const std::string lender = NodePoolYaml("lender", OfTypes("m6i.large"));
  PutAll(store, NodeClassYaml() + NodePoolYaml("borrower", OfTypes("m6i.large")) +
                    NodeYaml("node", "cpu: 2, memory: 7Gi",
                             "karpenter.sh/nodepool: lender, node.kubernetes.io/instance-type: m6i.large"));
  EXPECT_FALSE(borrower()->shapes()[0].memory_observed);
  PutAll(store, lender);
  const auto before = borrower();
  EXPECT_TRUE(before->shapes()[0].memory_observed);
  PutAll(store, NodePoolYaml("lender", OfTypes("m6i.xlarge")));
  EXPECT_EQ(borrower(), before) << "an edit to one pool rebuilt another";
  PutAll(store, "{kind: NodePool, metadata: {name: lender}, spec: {template: {spec: {nodeClassRef: {name: other}}}}}");
  EXPECT_FALSE(borrower()->shapes()[0].memory_observed);
  PutAll(store, lender);
  EXPECT_TRUE(borrower()->shapes()[0].memory_observed);
  store.Erase(Kind::kNodePool, KeyOf("", "lender"));
  EXPECT_FALSE(borrower()->shapes()[0].memory_observed);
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
