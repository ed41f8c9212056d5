// What admission says about a manifest, as text that tests can match.
#pragma once

#include <string>

#include "tests/unit/support.h"
#include "webhook/admission.h"

namespace plimsoll {

// "denied never", then a line for each finding: "enforce rule: message fix".
inline std::string Describe(const Decision& decision) {
  std::string text = (decision.Allowed() ? "allowed " : "denied ") + std::string(Name(decision.verdict));
  for (const Finding& finding : decision.findings) {
    text += "\n" + std::string(Name(finding.action)) + " " + finding.Text();
  }
  return text;
}

inline std::string Admitted(const std::string& cluster, const std::string& manifest, const std::string& policy = "",
                            const Caller& caller = {}) {
  return Describe(Admit(*ClusterFrom(cluster, policy), WorkloadFrom(manifest), caller).decision);
}

inline std::string ControllerYaml(const std::string& kind, const std::string& requests,
                                  const std::string& pod_spec = "", const std::string& spec = "") {
  return "---\n{kind: " + kind +
         ", metadata: {name: app}, spec: {template: {spec: {containers: [{name: main, resources: {requests: {" +
         requests + "}}}], " + pod_spec + "}}, " + spec + "}}\n";
}

inline std::string AffinityYaml(const std::string& terms) {
  return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms +
         "]}}}";
}

}  // namespace plimsoll
