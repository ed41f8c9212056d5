#include "webhook/mutation.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "codec/documents.h"
#include "codec/json.h"
#include "codec/pod.h"
#include "tests/unit/admitted.h"

namespace plimsoll {
namespace {

using nlohmann::json;

constexpr const char* kPolicy = R"(
sidecars: {containers: [proxy]}
tiers:
  - {name: gpu, nodeSelector: {tier: gpu}, taints: [{key: nvidia.com/gpu, effect: NoSchedule}], namespaces: [default]}
  - {name: compute, nodeSelector: {tier: compute}, defaultFor: [web]}
)";

std::string Cluster() {
  const std::string size = "cpu: 8, memory: 32Gi, ";
  return NodeYaml("gke", size + "nvidia.com/gpu: 8", "tier: gpu, cloud.google.com/gke-accelerator: nvidia-h100-80gb") +
         NodeYaml("own", size + "nvidia.com/gpu: 8", "tier: gpu, nvidia.com/gpu.product: NVIDIA-H100-PCIe") +
         NodeYaml("plain", size, "tier: compute") + NodeClassYaml() + NodePoolYaml("neuron", OfTypes("inf2.xlarge")) +
         "---\n{kind: Namespace, metadata: {name: labelled, labels: {plimsoll.dev/default-tier: compute}}}\n";
}

// The pod after an independent implementation has applied the patch. It also checks, for every pod that any test
// mutates, that the patch and Apply agree and that a second round changes nothing.
json Mutated(const std::string& yaml, const std::string& policy = kPolicy) {
  const auto snapshot = ClusterFrom(Cluster(), policy);
  const auto plan = [&](Value object) {
    Workload workload = DecodeWorkload(Kind::kPod, object);
    return PlanMutation(*snapshot, workload, {workload.pod.ns, workload.pod.labels, ""});
  };
  json result;
  ForEachDocument(yaml, "pod", [&](Value object) {
    const Mutation mutation = plan(object);
    const std::string patch = PatchFor(mutation, object);
    result = json::parse(object.Json()).patch(json::parse(patch.empty() ? "[]" : patch));
    JsonParser parser;
    const std::string text = result.dump();
    const Value patched = parser.Parse(text);
    const Pod applied = Apply(mutation, DecodePod(object));
    EXPECT_TRUE(DecodePod(patched).labels == applied.labels && *DecodePod(patched).spec == *applied.spec &&
                *DecodePod(patched).placement == *applied.placement)
        << text;
    EXPECT_EQ(PatchFor(plan(patched), patched), "") << text;
  });
  return result;
}

json Terms(json pod) {
  return pod["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"];
}

TEST(Mutation, ATierAddsItsSelectorAndTolerationsWhereTheNamespaceMayUseIt) {
  const std::string label = "labels: {plimsoll.dev/tier: gpu}";
  const json spec = Mutated(PodYaml("pod", "", "nodeSelector: {own: kept}, tolerations: [{key: own}]", label))["spec"];
  EXPECT_EQ(spec["nodeSelector"].dump(), R"({"own":"kept","tier":"gpu"})");
  EXPECT_EQ(spec["tolerations"].dump(),
            R"([{"key":"own"},{"effect":"NoSchedule","key":"nvidia.com/gpu","operator":"Exists"}])");
  EXPECT_FALSE(Mutated(PodYaml("pod", "", "", "namespace: web, " + label))["spec"].contains("tolerations"));
}

TEST(Mutation, ADefaultTierNeverStopsAPodFromFitting) {
  for (const std::string ns : {"web", "labelled"}) {
    EXPECT_EQ(Mutated(PodYaml("pod", "", "", "namespace: " + ns))["metadata"]["labels"]["plimsoll.dev/tier"],
              "compute");
  }
  EXPECT_FALSE(
      Mutated(PodYaml("pod", "aws.amazon.com/neuron: 1", "", "namespace: web"))["spec"].contains("nodeSelector"));
}

TEST(Mutation, ATypeNarrowsEveryTermInEachLabelInUse) {
  const std::string own =
      "{matchExpressions: [{key: rack, operator: Exists}]}, {}, {matchFields: [{key: metadata.name, operator: In, "
      "values: [own]}]}";
  const json terms =
      Terms(Mutated(PodYaml("pod", "", AffinityYaml(own), "labels: {plimsoll.dev/accelerator-type: H100}")));
  ASSERT_EQ(terms.size(), 5);
  EXPECT_EQ(
      terms[0]["matchExpressions"].dump(),
      R"([{"key":"rack","operator":"Exists"},{"key":"cloud.google.com/gke-accelerator","operator":"In","values":["nvidia-h100-80gb"]}])");
  EXPECT_EQ(terms[1]["matchExpressions"][1]["values"][0], "NVIDIA-H100-PCIe");
  EXPECT_EQ(terms[2], json::object());
  EXPECT_EQ(terms[4].size(), 2);
}

TEST(Mutation, ATypeAloneGetsOneDeviceButACountOfZeroStands) {
  const std::string label = "labels: {plimsoll.dev/accelerator-type: inferentia2}";
  const json containers = Mutated(
      "{metadata: {" + label +
      "}, spec: {initContainers: [{name: i}], containers: [{name: proxy}, {name: main}]}}")["spec"]["containers"];
  EXPECT_FALSE(containers[0].contains("resources"));
  EXPECT_EQ(containers[1]["resources"]["limits"].dump(), R"({"aws.amazon.com/neuron":"1"})");
  EXPECT_FALSE(Mutated(PodYaml("pod", "nvidia.com/gpu: 0", "", label))["spec"].contains("affinity"));
}

TEST(Mutation, SetsTheSchedulerOnlyWhereNoneWasChosen) {
  const std::string policy = "scheduling: {schedulerName: second}";
  EXPECT_EQ(Mutated(PodYaml("pod", "", "schedulerName: default-scheduler"), policy)["spec"]["schedulerName"], "second");
  EXPECT_EQ(Mutated(PodYaml("pod", "", "schedulerName: volcano"), policy)["spec"]["schedulerName"], "volcano");
}

TEST(Mutation, EveryPatchAppliesWhateverIsMissingOrNull) {
  const std::string required = "requiredDuringSchedulingIgnoredDuringExecution";
  int patched = 0;
  for (const std::string metadata :
       {"metadata: {namespace: web}", "metadata: {namespace: web, labels: null}",
        "metadata: {labels: {plimsoll.dev/tier: gpu, plimsoll.dev/accelerator-type: h100}}"}) {
    for (const std::string containers :
         {"null", "[]", "[{}]", "[{resources: null}]", "[{resources: {limits: null, requests: {cpu: 1}}}]"}) {
      for (const std::string& affinity :
           std::vector<std::string>{"null", "{}", "{nodeAffinity: null}", "{nodeAffinity: {" + required + ": null}}",
                                    "{nodeAffinity: {" + required + ": {}}}",
                                    "{nodeAffinity: {" + required +
                                        ": {nodeSelectorTerms: [null, {matchExpressions: null, matchFields: [{key: "
                                        "metadata.name, operator: Exists}]}]}}}"}) {
        for (const std::string rest :
             {"", "tolerations: null, nodeSelector: null", "tolerations: [], nodeSelector: {}"}) {
          std::string pod = "{" + metadata;
          pod.append(", spec: {containers: ")
              .append(containers)
              .append(", affinity: ")
              .append(affinity)
              .append(", ")
              .append(rest)
              .append("}}");
          patched += Mutated(pod)["spec"]["nodeSelector"].contains("tier") ? 1 : 0;
        }
      }
    }
  }
  EXPECT_GT(patched, 200);
}

}  // namespace
}  // namespace plimsoll
