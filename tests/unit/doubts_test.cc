// Pods that fit no shape as it stands, and that may run all the same.
#include <gmock/gmock.h>

#include "tests/unit/admitted.h"

namespace plimsoll {
namespace {

using testing::StartsWith;

const auto kDenied = StartsWith("denied never");
const auto kUnknown = StartsWith("allowed unknown");

std::string Pool(const std::string& types, const std::string& labels = "") {
  return NodeClassYaml() + NodePoolYaml("main", OfTypes(types), "", labels);
}

std::string OnProduct(const std::string& product, const std::string& requests, const std::string& spec = "") {
  return PodYaml("pod", requests, "nodeSelector: {nvidia.com/gpu.product: " + product + "}, " + spec);
}

TEST(Doubts, ASliceAndItsLabelBothComeAfterBoot) {
  const std::string sliced = Pool("p4d.24xlarge", "nvidia.com/mig.config: all-1g.5gb");
  const std::string slice = "nvidia.com/mig-1g.5gb: 1";
  EXPECT_THAT(Admitted(sliced, OnProduct("NVIDIA-A100-SXM4-40GB", slice)), kUnknown);
  EXPECT_THAT(Admitted(sliced, OnProduct("NVIDIA-H100-80GB-HBM3", slice)), kDenied);
  EXPECT_THAT(Admitted(sliced, OnProduct("NVIDIA-A100-SXM4-40GB", slice + ", cpu: 999")), kDenied);
  EXPECT_THAT(Admitted(Pool("p4d.24xlarge"), OnProduct("NVIDIA-A100-SXM4-40GB", slice)), kDenied);
}

TEST(Doubts, AnUnseenResourceDoesNotCancelAnotherDoubt) {
  const std::string interface = "vpc.amazonaws.com/pod-eni: 1, ";
  EXPECT_THAT(Admitted(Pool("g5.xlarge"), OnProduct("NVIDIA-A10G", interface + "nvidia.com/gpu: 1")), kUnknown);
  EXPECT_THAT(Admitted(Pool("g5.xlarge"), OnProduct("NVIDIA-A10G", interface + "nvidia.com/gpu: 2")), kDenied);
  EXPECT_THAT(Admitted(Pool("g5.xlarge", "nvidia.com/device-plugin.config: shared"),
                       PodYaml("pod", "nvidia.com/gpu: 2, nvidia.com/gpumem: 3000", "schedulerName: slicer")),
              kUnknown);
}

TEST(Doubts, ADeclaredPoolThatNamesNoTypeMayHaveAnyProduct) {
  const std::string pools = "pools: [{name: rack, allocatable: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 1}}]";
  EXPECT_THAT(Admitted("", OnProduct("Tesla-T4", "nvidia.com/gpu: 1"), pools), kUnknown);
  // A live node has booted, and has all the labels that it will get.
  EXPECT_THAT(
      Admitted(NodeYaml("n", "cpu: 8, memory: 32Gi, nvidia.com/gpu: 1"), OnProduct("Tesla-T4", "nvidia.com/gpu: 1")),
      kDenied);
}

TEST(Doubts, AnyOneOfSeveralProductsWillDo) {
  const auto among = [](const std::string& products) {
    return PodYaml(
        "pod", "nvidia.com/gpu: 4",
        AffinityYaml("{matchExpressions: [{key: nvidia.com/gpu.product, operator: In, values: [" + products + "]}]}"));
  };
  EXPECT_THAT(Admitted(Pool("g5.xlarge, g4dn.12xlarge"), among("NVIDIA-A10G, NVIDIA-L4, Tesla-T4")), kUnknown);
  EXPECT_THAT(Admitted(Pool("g5.xlarge, g4dn.12xlarge"), among("NVIDIA-A10G, NVIDIA-L4")), kDenied);
}

TEST(Doubts, APoolThatCannotBeSizedGainsLabelsAfterBootToo) {
  EXPECT_THAT(Admitted(Pool("p9.96xlarge"), PodYaml("pod", "", "nodeSelector: {node.koordinator.sh/gpu-model: X9}")),
              kUnknown);
}

TEST(Doubts, ATypeThatTheCatalogLacksMayBeNamedByTheOlderLabel) {
  const std::string pod = PodYaml("pod", "", "nodeSelector: {beta.kubernetes.io/instance-type: z9.large}");
  EXPECT_THAT(Admitted(NodeClassYaml() + NodePoolYaml("open", ""), pod), kUnknown);
  EXPECT_THAT(Admitted(Pool("m5.large"), pod), kDenied);
}

}  // namespace
}  // namespace plimsoll
