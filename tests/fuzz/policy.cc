#include "codec/yaml_writer.h"
#include "model/error.h"
#include "policy/egress.h"
#include "policy/parse.h"
#include "tests/fuzz/target.h"

void plimsoll::Fuzz(std::string_view input) {
  Policy policy;
  try {
    policy = ParsePolicy(input, "input", {"tier-forbidden", "memory-exceeds-instance"});
  } catch (const InputError& error) {
    return Require(std::string_view(error.what()).starts_with("input:"), "an error names its file");
  }
  const std::string ns = "ml-training";
  const Labels labels = {{"team", "research"}};
  for (const Tier& tier : policy.tiers) {
    policy.MayUse(tier, {ns, labels, "alice", 0});
    JsonToYaml(NetworkPolicyFor(tier, ns));
    JsonToYaml(CiliumNetworkPolicyFor(tier, ns));
  }
}
