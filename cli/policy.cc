#include <fmt/core.h>

#include <algorithm>

#include "cli/inputs.h"
#include "cli/starter_policy.h"
#include "codec/yaml_writer.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"
#include "model/text.h"
#include "policy/egress.h"

namespace plimsoll {
namespace {

int ValidatePolicy(const Inputs& inputs) {
  const std::shared_ptr<const Policy> policy = inputs.LoadPolicy();
  fmt::print("{}: valid; mode {}, {}, {}, {}\n", DisplayName(inputs.policy), Name(policy->mode),
             Counted(policy->tiers.size(), "tier"), Counted(policy->pools.size(), "pool"),
             Counted(policy->exemptions.size(), "exemption"));
  for (const Tier& tier : policy->tiers) {
    if (tier.node_selector.empty() && tier.taints.empty()) {
      fmt::print("note: tier {} has no nodeSelector or taints, so it has no nodes\n", Quoted(tier.name));
    }
  }
  for (size_t i = 0; i < policy->exemptions.size(); ++i) {
    const UnixSeconds expires = policy->exemptions[i].expires;
    if (expires != 0 && expires <= Now()) fmt::print("note: exemptions[{}] has expired\n", i);
  }
  return kExitClean;
}

Command ValidateCommand() {
  const auto inputs = std::make_shared<Inputs>();
  return {"validate",
          "Check a policy file",
          {Required({"file", "FILE", &inputs->policy, "The policy, or - for standard input"})},
          [inputs] {
            if (inputs->policy.empty()) throw InputError("the name of the policy file is empty");
            return ValidatePolicy(*inputs);
          }};
}

int WriteStarter(const Inputs& inputs) {
  Store store(std::make_shared<const Policy>(), inputs.LoadCatalogs());
  const std::vector<Kind> workloads = {Kind::kPod,        Kind::kDeployment, Kind::kStatefulSet,
                                       Kind::kReplicaSet, Kind::kJob,        Kind::kCronJob};
  inputs.Fill(store, workloads);
  const std::shared_ptr<const Snapshot> cluster = store.Publish();
  const std::string& blind = cluster->inventory->doubts().blind;
  if (!blind.empty()) throw InputError("cannot tell what a policy would deny: " + blind);
  RequireKinds(*cluster, workloads, "tell what a policy would deny");
  fmt::print(
      "# Tiers follow the cluster's pools. A tainted tier is kept to the namespaces that use it now; one with no\n"
      "# `namespaces` is open to all. Change `mode` to enforce when the warnings look right.\n{}",
      JsonToYaml(StarterPolicy(*cluster)));
  return kExitClean;
}

Command InitCommand() {
  const auto inputs = std::make_shared<Inputs>();
  Flags flags = inputs->Describe();
  std::erase_if(flags, [](const Flag& flag) { return flag.names == "--policy"; });
  return {"init", "Write a starter policy that denies nothing now in the cluster", std::move(flags),
          [inputs] { return WriteStarter(*inputs); }};
}

struct EgressOptions {
  Inputs inputs;
  std::string tier;
  std::vector<std::string> namespaces;
  std::string kind;
};

const Tier& TierWithEgress(const Policy& policy, const std::string& name) {
  const Tier* tier = policy.FindTier(name);
  if (tier != nullptr && !tier->egress.empty()) return *tier;
  std::vector<std::string> others;
  for (const Tier& each : policy.tiers) {
    if (!each.egress.empty()) others.push_back(each.name);
  }
  throw InputError(fmt::format("no tier named {} has an egress list{}", Quoted(name),
                               others.empty() ? "" : "; these do: " + Listed(others)));
}

int RenderEgress(const EgressOptions& options) {
  const std::shared_ptr<const Policy> policy = options.inputs.LoadPolicy();
  const Tier& tier = TierWithEgress(*policy, options.tier);
  const bool has_domains = !tier.egress.domains.empty();
  const bool plain = options.kind != "CiliumNetworkPolicy";
  const bool cilium = !plain || (options.kind.empty() && has_domains);
  if (has_domains && !cilium) {
    fmt::print(stderr, "plimsoll: a NetworkPolicy cannot name domains, so this one blocks {}\n",
               Listed(tier.egress.domains));
  }
  std::string yaml;
  for (const std::string& ns : options.namespaces.empty() ? std::vector<std::string>(1) : options.namespaces) {
    if (!ns.empty() && !IsDnsName(ns)) throw InputError(Quoted(ns) + " is not the name of a namespace");
    if (plain) yaml += "---\n" + JsonToYaml(NetworkPolicyFor(tier, ns));
    if (cilium) yaml += "---\n" + JsonToYaml(CiliumNetworkPolicyFor(tier, ns));
  }
  fmt::print("{}", yaml);
  return kExitClean;
}

Command EgressCommand() {
  const auto options = std::make_shared<EgressOptions>();
  return {
      "egress",
      "Render a tier's egress list as network policies",
      {Required({"tier", "NAME", &options->tier, "The tier"}),
       Required({"--policy", "FILE", &options->inputs.policy, "The policy"}),
       {"-n,--namespace", "NAME", &options->namespaces, "Where to apply them; repeatable (default: left to kubectl)"},
       {"--kind",
        "KIND",
        &options->kind,
        "Only this kind (default: a NetworkPolicy, and Cilium's too if the list has domains)",
        {"NetworkPolicy", "CiliumNetworkPolicy"}}},
      [options] { return RenderEgress(*options); }};
}

}  // namespace

Command PolicyCommand() {
  return {.name = "policy",
          .summary = "Validate a policy, write a starter one, or render a tier's egress",
          .subcommands = {ValidateCommand(), InitCommand(), EgressCommand()}};
}

}  // namespace plimsoll
