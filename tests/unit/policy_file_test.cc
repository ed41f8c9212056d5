#include <gmock/gmock.h>

#include "policy/parse.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string ErrorIn(const std::string& body) {
  return ErrorFrom([&] { PolicyFrom(body); });
}

Action ActionIn(const std::string& body, const std::string& ns, Action usual = Action::kEnforce) {
  const Labels labels = {{"team", "research"}};
  return PolicyFrom(body)->ActionFor("tier-unknown", usual, {ns, labels, "CN=alice, O=lab", 86400});
}

TEST(PolicyFile, NamesTheLineFieldAndCauseOfEachMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"teirs: []", "teirs: unknown key; did you mean \"tiers\"?"},
      {"mode: Enforce", "mode: \"Enforce\" is not one of audit, warn, enforce"},
      {"rules: {tier-unkown: warn}", "did you mean \"tier-unknown\"?"},
      {"thresholds: {warning: 95}", "warning (95) is above critical (90)"},
      {"thresholds: {warning: 80%}", "thresholds.warning: \"80%\" is not a number"},
      {"thresholds: {critical: 101}", "must be from 0 to 100"},
      {"sidecars: {memory: 2574}", "sidecars.memory: \"2574\" is less than 1Mi"},
      {"sidecars: {containers: 'a, b'}", "is not one name"},
      {"tiers: [{name: a}, {name: a}]", "tiers[1].name: \"a\" is listed twice"},
      {"tiers: [{name: big gpus}]", "tiers[0].name: \"big gpus\" is not a valid label value"},
      {"tiers: [{name: a, nodeSelector: {a=b: }}]", "\"a=b\" is not a valid key"},
      {"tiers: [{name: a, taints: [{key: k}]}]", "tiers[0].taints[0]: \"effect\" is missing"},
      {"tiers: [{name: a, taints: [{key: k, effect: ''}]}]", "must not be empty"},
      {"tiers: [{name: a, taints: [{key: '', effect: NoSchedule}]}]", "is not a valid key"},
      {"tiers: [{name: a, namespaces: [~]}]", "tiers[0].namespaces[0]: \"\" is not one name"},
      {"pools: [{name: a, allocatable: {cpu: 4}}]", "needs both cpu and memory"},
      {"pools: [{name: a, allocatable: {cpu: 4, memory: 64}}]", "give a unit"},
      {"pools: [{name: a, maxNodes: -1}]", "pools[0].maxNodes: must be from 0"},
      {"exemptions: [{reason: none}]", "would exempt every pod"},
      {"exemptions: [{user: a, expires: 01/02/2030}]", "is not a time"},
      {"scheduling: {schedulerName: My Scheduler}", "not a valid scheduler name"},
      {"overcommit: {cpu: {policy: request}}", "applies to memory only"},
  };
  for (const auto& [body, cause] : cases) {
    EXPECT_THAT(ErrorIn(body), AllOf(StartsWith("policy.yaml:3: "), HasSubstr(cause)));
  }
}

TEST(PolicyFile, HoldsExactlyOneDocument) {
  EXPECT_THAT(ErrorFrom([] { ParsePolicy("# nothing\n", "p", {}); }), HasSubstr("the file is empty"));
  EXPECT_THAT(ErrorIn("---\nmode: warn"), StartsWith("policy.yaml:4: a second document"));
}

TEST(PolicyFile, PassesThresholdsDown) {
  const auto policy = PolicyFrom("thresholds: {critical: 95}\ntiers: [{name: a, thresholds: {warning: 50}}]");
  EXPECT_EQ(policy->thresholds.warning, 80);
  EXPECT_EQ(policy->tiers[0].thresholds->warning, 50);
  EXPECT_EQ(policy->tiers[0].thresholds->critical, 95);
}

TEST(PolicyActions, TakeTheMostSpecificSetting) {
  EXPECT_EQ(ActionIn("", "a", Action::kWarn), Action::kWarn);
  EXPECT_EQ(ActionIn("mode: audit", "a"), Action::kAudit);
  EXPECT_EQ(ActionIn("mode: audit\nrules: {tier-unknown: enforce}", "a", Action::kWarn), Action::kEnforce);
  EXPECT_EQ(ActionIn("rules: {tier-unknown: false}", "a"), Action::kOff);
  const std::string by_namespace =
      "mode: warn\nnamespaces: [{match: dev-x, rules: {tier-unknown: off}}, {match: dev-*, mode: audit}, {match: prod, "
      "mode: enforce}]";
  EXPECT_EQ(ActionIn(by_namespace, "dev-x"), Action::kOff);
  EXPECT_EQ(ActionIn(by_namespace, "dev-y"), Action::kAudit);
  EXPECT_EQ(ActionIn(by_namespace, "prod"), Action::kEnforce);
  EXPECT_EQ(ActionIn(by_namespace, "other"), Action::kWarn);
}

TEST(PolicyActions, AreLoweredByAnExemptionWhoseConditionsAllHold) {
  const std::pair<const char*, bool> cases[] = {
      {"namespace: a, labels: {team: research}, user: 'CN=alice, O=*', rules: tier-unknown", true},
      {"namespace: b, labels: {team: research}", false},
      {"namespace: a, labels: {team: other}", false},
      {"namespace: a, user: bob", false},
      {"namespace: a, rules: [tier-forbidden]", false},
      {"namespace: a, expires: '1970-01-02T00:00:01Z'", true},
      {"namespace: a, expires: 1970-01-02", false},
      {"namespace: a, expires: 1970-01-01", false},
  };
  for (const auto& [fields, exempt] : cases) {
    EXPECT_EQ(ActionIn(std::string("exemptions: [{") + fields + "}]", "a"), exempt ? Action::kAudit : Action::kEnforce)
        << fields;
  }
}

TEST(EgressLists, TellAddressesFromDomains) {
  const auto policy = PolicyFrom(
      "tiers: [{name: a, egress: [10.0.0.0/8, 192.0.2.10, '2001:DB8:0::1', '::/0', Example.COM., '*.example.org', "
      "1e.example]}]");
  EXPECT_THAT(policy->tiers[0].egress.cidrs, ElementsAre("10.0.0.0/8", "192.0.2.10/32", "2001:db8::1/128", "::/0"));
  EXPECT_THAT(policy->tiers[0].egress.domains, ElementsAre("*.example.org", "1e.example", "example.com"));
}

TEST(EgressLists, RefuseAnythingElse) {
  const auto error_in = [](const std::string& entry) {
    return ErrorIn("tiers: [{name: a, egress: ['" + entry + "']}]");
  };
  for (const char* entry : {"", "*", "10.0.0", "10.0.0.256", "010.0.0.1", "10.0.0.1-10.0.0.9", "10.0.0.0/33",
                            "10.0.0.0/", "10.0.0.0/-1", "::/129", "::ffff:192.0.2.1", "https://example.com",
                            "example.com:443", "example.com/a", "a..com", "a.*.com", "a.com, b.com"}) {
    EXPECT_THAT(error_in(entry), StartsWith("policy.yaml:3: tiers[0].egress[0]: ")) << entry;
  }
  EXPECT_THAT(error_in("10.1.2.3/8"), HasSubstr("the network 10.0.0.0/8 or the one address 10.1.2.3"));
}

}  // namespace
}  // namespace plimsoll
