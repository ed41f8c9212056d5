// Each rule has a fixture, tests/rules/<id>.yaml, judged on the example cluster: pods named fail-* must break the
// rule, and pods named pass-* must be admitted without a word from it. Other objects there join the cluster.
#include <gmock/gmock.h>

#include "cli/inputs.h"
#include "codec/pod.h"
#include "kube/files.h"
#include "tests/unit/support.h"
#include "webhook/admission.h"
#include "webhook/rule.h"

namespace plimsoll {
namespace {

using testing::HasSubstr;

class RuleFixtures : public testing::TestWithParam<std::string> {};

TEST_P(RuleFixtures, FailAndPass) {
  const Inputs example{.example = true};
  Store store(example.LoadPolicy(), TestCatalogs());
  example.Fill(store, {});
  std::vector<Workload> pods;
  ForEachObjectIn({"tests/rules/" + GetParam() + ".yaml"}, [&](Kind kind, Value object, const std::string& /*file*/) {
    if (kind != Kind::kPod) return PutFromFile(store, kind, object);
    pods.push_back(DecodeWorkload(kind, object));
  });
  const auto snapshot = store.Publish();
  size_t failing = 0;
  for (const Workload& each : pods) {
    const Decision decision = Admit(*snapshot, each, {.now = 60}).decision;
    std::string all;
    for (const Finding& finding : decision.findings) all += finding.Text() + "\n";
    const bool fails = each.pod.name.starts_with("fail-");
    failing += fails ? 1 : 0;
    EXPECT_EQ(std::ranges::count(decision.findings, GetParam(), &Finding::rule), fails ? 1 : 0) << each.pod.name << "\n"
                                                                                                << all;
    EXPECT_TRUE(fails || decision.Allowed()) << each.pod.name << "\n" << all;
  }
  EXPECT_GT(failing, 0);
  EXPECT_LT(failing, pods.size());
}

TEST_P(RuleFixtures, IsDocumented) { EXPECT_THAT(ReadFile("docs/rules.md"), HasSubstr("`" + GetParam() + "`")); }

INSTANTIATE_TEST_SUITE_P(EveryRule, RuleFixtures, testing::ValuesIn(RuleIds()));

}  // namespace
}  // namespace plimsoll
