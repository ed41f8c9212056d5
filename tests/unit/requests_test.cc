#include "fit/requests.h"

#include <gtest/gtest.h>

#include "tests/unit/support.h"

namespace plimsoll {
namespace {

struct Row {
  std::string name;
  std::string pod;  // The inside of its flow map.
  int64_t cpu;
  int64_t memory;
};

std::string Asks(const std::string& name, const std::string& resources, const std::string& more = "") {
  return "{name: " + name + ", resources: {requests: {" + resources + "}}, " + more + "}";
}

TEST(EffectiveRequests, FollowKubernetes) {
  const std::string app = "containers: [" + Asks("a", "cpu: 1, memory: 10") + "]";
  const std::string sidecar = Asks("s", "cpu: 2, memory: 1", "restartPolicy: Always");
  const std::string init = Asks("i", "cpu: 4, memory: 5");
  const std::string held =
      "containerStatuses: [{name: a, allocatedResources: {cpu: 3}, resources: {requests: {cpu: 500m, memory: 4}}}]";
  const std::vector<Row> rows = {
      {"the larger of init and app, for each resource", "spec: {initContainers: [" + init + "], " + app + "}", 4000,
       10},
      {"a sidecar before an init container", "spec: {initContainers: [" + sidecar + ", " + init + "], " + app + "}",
       6000, 11},
      {"a sidecar after it", "spec: {initContainers: [" + init + ", " + sidecar + "], " + app + "}", 4000, 11},
      {"a limit stands in, but not for an explicit zero",
       "spec: {containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 2, memory: 7}}}]}", 0, 7},
      {"overhead comes last", "spec: {overhead: {cpu: 250m}, resources: {requests: {cpu: 5}}, " + app + "}", 5250, 10},
      {"a pod-level limit yields to containers",
       "spec: {resources: {limits: {cpu: 8, memory: 99}}, containers: [" + Asks("a", "cpu: 1") + "]}", 1000, 99},
      {"fractions are summed before rounding",
       "spec: {containers: [" + Asks("a", "memory: 400m") + ", " + Asks("b", "memory: 400m") + "]}", 0, 1},
      {"a resize holds the larger", "spec: {" + app + "}, status: {" + held + "}", 3000, 10},
      {"an infeasible one leaves the spec out",
       "spec: {" + app + "}, status: {" + held + ", conditions: [{type: PodResizePending, reason: Infeasible}]}", 3000,
       4},
  };
  for (const Row& row : rows) {
    const Resources requests = EffectiveRequests(*WorkloadFrom("{kind: Pod, " + row.pod + "}").pod.spec);
    EXPECT_EQ(requests, (Resources{.cpu = row.cpu, .memory = row.memory, .pods = 1})) << row.name;
  }
}

TEST(EffectiveRequests, SaturateInsteadOfWrapping) {
  const std::string huge = Asks("a", "memory: 1e30");
  EXPECT_GT(
      EffectiveRequests(*WorkloadFrom("{kind: Pod, spec: {containers: [" + huge + ", " + huge + "]}}").pod.spec).memory,
      int64_t{1} << 52);
}

}  // namespace
}  // namespace plimsoll
