#include <gmock/gmock.h>

#include "codec/documents.h"
#include "codec/object.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Kind> KindsIn(const std::string& text) {
  std::vector<Kind> kinds;
  ForEachDocument(text, "f", [&](Value document) {
    ForEachObject(document, [&](Kind kind, Value /*object*/) { kinds.push_back(kind); });
  });
  return kinds;
}

// `count` copies of `item`, each with its number in place of '#'.
std::string Many(int count, const std::string& item) {
  std::string items;
  for (int i = 0; i < count; ++i) items += std::string(item).replace(item.find('#'), 1, std::to_string(i)) + ",";
  return items;
}

std::string ErrorInSpec(const std::string& spec) {
  return ErrorFrom([&] { WorkloadFrom("{kind: Pod, metadata: {name: a}, spec: {" + spec + "}}"); });
}

TEST(Decoding, FindsObjectsInEveryFormOfList) {
  EXPECT_THAT(
      KindsIn("{apiVersion: v1, kind: List, items: [{kind: Node}, {apiVersion: v1, kind: PodList, items: [{}]}]}"),
      ElementsAre(Kind::kNode, Kind::kPod));
  EXPECT_THAT(KindsIn("[{apiVersion: batch/v1, kind: Job}]"), ElementsAre(Kind::kJob));
}

TEST(Decoding, SkipsOtherKindsAndNamesakes) {
  EXPECT_THAT(KindsIn("[{apiVersion: v1, kind: Secret}, {apiVersion: batch.volcano.sh/v1alpha1, kind: Job},"
                      " {apiVersion: example.com/v1, kind: AllowList, items: {a: b}}]"),
              ElementsAre());
}

TEST(Decoding, RefusesAMisspeltKindInsteadOfSkippingIt) {
  const std::pair<const char*, const char*> cases[] = {
      {"{apiVersion: v1, kind: pod}", "write kind: Pod with apiVersion: v1"},
      {"{apiVersion: v1, kind: Deployment}", "write kind: Deployment with apiVersion: apps/v1"},
      {"{apiVersion: karpenter.sh/v1, kind: Nodepool}", "write kind: NodePool"},
      {"{apiVersion: v1, kind: Pod.}", "not the name of a kind"},
      {"{apiVersion: v1}", "has no \"kind\""},
  };
  for (const auto& each : cases) EXPECT_THAT(ErrorFrom([&] { KindsIn(each.first); }), HasSubstr(each.second));
}

TEST(Decoding, LetsALimitStandInForAMissingRequest) {
  const Workload pod = WorkloadFrom(
      "{kind: Pod, spec: {containers: [{resources: {requests: {cpu: 0.5, memory: 0}, limits: {cpu: 2, memory: 1Gi, "
      "a/b: 1}}}]}}");
  EXPECT_EQ(pod.pod.spec->containers[0].requests, (MilliList{{"a/b", 1000}, {"cpu", 500}, {"memory", 0}}));
}

TEST(Decoding, CountsTheReplicasThatRunAtOnce) {
  const std::pair<const char*, int64_t> cases[] = {
      {"{kind: Deployment, spec: {template: {spec: {}}}}", 1},
      {"{kind: StatefulSet, spec: {replicas: 0, template: {spec: {}}}}", 0},
      {"{kind: Job, spec: {parallelism: 8, completions: 3, template: {spec: {}}}}", 3},
      {"{kind: CronJob, spec: {suspend: true, jobTemplate: {spec: {template: {spec: {}}}}}}", 0},
  };
  for (const auto& [text, replicas] : cases) EXPECT_EQ(WorkloadFrom(text).replicas, replicas) << text;
}

TEST(Decoding, NamesTheFieldOfABadPod) {
  EXPECT_THAT(ErrorInSpec("containers: [{resources: {limits: {cpu: -1}}}]"),
              HasSubstr("pod.yaml:1: spec.containers[0].resources.limits.cpu: \"-1\" is negative"));
  EXPECT_THAT(ErrorInSpec("tolerations: [{operator: exists}]"), HasSubstr("spec.tolerations[0].operator: \"exists\""));
  EXPECT_THAT(ErrorInSpec("tolerations: {key: a}"), HasSubstr("spec.tolerations: expected a list"));
}

TEST(Decoding, SurvivesAnAnnotationThatDoesNotParse) {
  const auto cluster =
      ClusterFrom("{kind: Node, metadata: {name: a, annotations: {node.koordinator.sh/reservation: '{'}}}");
  EXPECT_NE(cluster->nodes.Find("a"), nullptr);
}

TEST(Decoding, RefusesWhatWouldCostQuadraticTime) {
  EXPECT_EQ(ErrorInSpec("containers: [" + Many(1024, "{name: c#, resources: {limits: {cpu: 1}}}") + "]"), "(no error)");
  EXPECT_THAT(ErrorInSpec("containers: [" + Many(1025, "{name: c#}") + "]"), HasSubstr("more than 1024 containers"));
  EXPECT_THAT(ErrorInSpec("overhead: {" + Many(257, "a/r#: 1") + "}"), HasSubstr("more than 256 resource names"));
  EXPECT_THAT(ErrorInSpec("containers: [" + Many(257, "{resources: {limits: {a/r#: 1}}}") + "]"),
              HasSubstr("more than 256 resource names"));
  EXPECT_THAT(ErrorInSpec("tolerations: [" + Many(1025, "{key: k#}") + "]"), HasSubstr("more than 1024 selectors"));
  EXPECT_THAT(
      ErrorInSpec("topologySpreadConstraints: [{labelSelector: {}, matchLabelKeys: [" + Many(1025, "k#") + "]}]"),
      HasSubstr("more than 1024 selectors"));
  EXPECT_THAT(ErrorFrom([] { ClusterFrom(NodePoolYaml("a", OfTypes(Many(10'001, "t#")))); }),
              HasSubstr("more than 10000 values"));
  EXPECT_THAT(ErrorFrom([] { ClusterFrom(NodePoolYaml("a", "", "", Many(1025, "k#: v"))); }),
              HasSubstr("more than 1024 labels"));
  EXPECT_THAT(ErrorFrom([] { ClusterFrom(NodeYaml("a", Many(257, "a/r#: 1"))); }), HasSubstr("more than 256 resource"));
  EXPECT_THAT(
      ErrorFrom([] {
        ClusterFrom(NodeYaml("a", "cpu: 1", "", "taints: [" + Many(1025, "{key: k#, effect: NoSchedule}") + "]"));
      }),
      HasSubstr("more than 1024 taints"));
}

}  // namespace
}  // namespace plimsoll
