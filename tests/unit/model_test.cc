#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "model/accelerator.h"
#include "model/selector.h"
#include "model/taint.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// The scheduler's rule for one requirement, written out.
bool Holds(const Requirement& each, const std::optional<std::string>& value) {
  const bool listed = value && std::ranges::count(each.values, *value) > 0;
  if (each.op == Operator::kIn) return listed;
  if (each.op == Operator::kNotIn) return !listed;
  if (each.op == Operator::kExists) return value.has_value();
  if (each.op == Operator::kDoesNotExist) return !value;
  if (!value || *value == "text" || each.values.size() != 1) return false;
  const int above = std::stoi(*value) - std::stoi(each.values[0]);
  if (each.op == Operator::kGt) return above > 0;
  if (each.op == Operator::kLt) return above < 0;
  return each.op == Operator::kGte ? above >= 0 : above <= 0;
}

TEST(Selectors, AgreeWithTestingEachRequirementOnEachValue) {
  // "01" is a number that no list names, so a range that is not empty always has a member.
  const std::vector<std::optional<std::string>> values = {std::nullopt, "text", "-1", "0",  "1",  "2",
                                                          "3",          "4",    "00", "01", "02", "03"};
  std::mt19937 random(1);
  const auto some_requirements = [&] {
    Requirements requirements(random() % 4);
    for (Requirement& each : requirements) {
      each = {"key", static_cast<Operator>(random() % 8), {std::to_string(random() % 4)}};
      if (random() % 4 == 0) each.values.push_back(std::to_string(random() % 4));
    }
    return requirements;
  };
  for (int i = 0; i < 5000; ++i) {
    const Requirements a = some_requirements();
    const Requirements b = some_requirements();
    bool shared = false;
    bool only_a = false;
    for (const auto& value : values) {
      const auto holds = [&](const Requirement& each) { return Holds(each, value); };
      const bool in_a = std::ranges::all_of(a, holds);
      ASSERT_EQ(Selector(a).Matches(value ? Labels{{"key", *value}} : Labels{}), in_a) << i;
      (std::ranges::all_of(b, holds) ? shared : only_a) |= in_a;
    }
    if (a.empty() || b.empty()) continue;
    ASSERT_EQ(Selector(a).Intersects(Selector(b)), shared) << i;
    ASSERT_FALSE(only_a && Selector(a).Find("key")->IsSubsetOf(*Selector(b).Find("key"))) << i;
  }
}

TEST(Selectors, MatchNothingWithABoundThatCannotBeMet) {
  EXPECT_TRUE(ValueSet(Operator::kGt, {"1.5"}).IsEmpty());
  EXPECT_TRUE(ValueSet(Operator::kGt, {"9223372036854775807"}).IsEmpty());
  EXPECT_TRUE(ValueSet(Operator::kLt, {"-9223372036854775808"}).IsEmpty());
}

TEST(LabelSets, TellAnEmptyValueFromNoneAndLetTheLaterWin) {
  const Labels labels = {{"b", "1"}, {"a", ""}, {"b", "2"}};
  EXPECT_EQ(labels, (Labels{{"a", ""}, {"b", "2"}}));
  EXPECT_TRUE(labels.Contains({{"a", ""}}));
  EXPECT_FALSE(labels.Contains({{"c", ""}}));
  EXPECT_EQ(labels.With({{"a", "3"}}).Get("a"), "3");
}

TEST(Taints, AreToleratedAsInTheScheduler) {
  const Taint taint{"level", "5", Effect::kNoSchedule};
  const std::pair<Toleration, bool> cases[] = {
      {{"level", "5"}, true},
      {{"level", ""}, false},
      {{"level", "", Operator::kExists}, true},
      {{"", "", Operator::kExists}, true},
      {{"other", "", Operator::kExists}, false},
      {{"level", "5", Operator::kIn, Effect::kNoExecute}, false},
      {{"", "", Operator::kExists, Effect::kNoSchedule}, true},
      {{"level", "4", Operator::kGt}, true},
      {{"level", "5", Operator::kGt}, false},
      {{"level", "6", Operator::kLt}, true},
  };
  for (const auto& [toleration, expected] : cases) {
    EXPECT_EQ(Tolerates({toleration}, taint), expected) << Describe(toleration);
  }
  EXPECT_TRUE(Tolerates({TolerationFor(taint)}, taint));
  EXPECT_FALSE(Tolerates({}, taint));
}

TEST(Taints, PassOnlyIfAControllerLiftsThem) {
  EXPECT_TRUE(IsPassing({"node.kubernetes.io/not-ready"}));
  EXPECT_TRUE(IsPassing({"node.cilium.io/agent-not-ready"}));
  EXPECT_FALSE(IsPassing({"nvidia.com/gpu"}));
  EXPECT_FALSE(IsPassing({"node-role.kubernetes.io/control-plane"}));
}

TEST(AcceleratorSpellings, MatchAcrossVendorsButNotAcrossChips) {
  const std::vector<std::vector<std::string>> chips = {
      {"h100", "H100", "nvidia-h100-80gb", "NVIDIA-H100-80GB-HBM3", "nvidia-h100-mega-80gb", "NVIDIA-H100-PCIe"},
      {"a100", "nvidia-tesla-a100", "NVIDIA-A100-SXM4-40GB", "NVIDIA-A100-SXM4-40GB-MIG-1g.5gb"},
      {"a10", "NVIDIA-A10", "NVIDIA-A10-24Q", "NVIDIA-A10-4C-SHARED"},
      {"b300", "NVIDIA-B300-SXM6-AC", "NVIDIA-B300-SXM6-PC"},
      {"a10g", "NVIDIA-A10G"},
      {"t4", "Tesla-T4", "nvidia-tesla-t4", "Tesla-T4-SHARED"},
      {"t4g"},
      {"l4", "nvidia-l4"},
      {"l40"},
      {"l40s", "NVIDIA-L40S"},
      {"mi300x", "AMD_Instinct_MI300X_OAM"},
  };
  for (const auto& chip : chips) {
    for (const std::string& spelling : chip) {
      for (const auto& other : chips) {
        EXPECT_EQ(AcceleratorType::Parse(spelling).Matches(AcceleratorType::Parse(other[0])), &chip == &other)
            << spelling << " and " << other[0];
      }
    }
  }
  EXPECT_FALSE(AcceleratorType::Parse("a100-80gb").Matches(AcceleratorType::Parse("NVIDIA-A100-SXM4-40GB")));
}

TEST(PoolIdentities, ReadBack) {
  const Resources eight{.others = {{"nvidia.com/gpu", 8}}};
  EXPECT_EQ(PoolIdentity(FindAccelerator({{label::kGpuProduct, "NVIDIA-H100-80GB-HBM3"}}, eight)), "H100:8");
  EXPECT_EQ(PoolIdentity(FindAccelerator({}, eight)), "UNLABELLED:8");
  EXPECT_EQ(PoolIdentity(FindAccelerator({}, {})), "");
  EXPECT_EQ(PoolIdentity(SplitPoolIdentity("H100:8")), "H100:8");
  for (const char* malformed : {"", "H100", "H100:", ":8", "H100:0", "H100:-1", "H100:8x", "H100:8:2"}) {
    EXPECT_FALSE(SplitPoolIdentity(malformed).Present()) << malformed;
  }
}

TEST(Wording, KeepsUsersTextInert) {
  EXPECT_EQ(Printable("a\x1b[2J\n\xc2\x9b\xc3\xa9"), "a?[2J??\xc3\xa9");
  EXPECT_EQ(Quoted(std::string(319, 'a') + "\xc3\xa9"), "\"" + std::string(319, 'a') + "...\"");
}

TEST(Wording, SuggestsOnlyNearMisses) {
  EXPECT_EQ(Closest("nodeselecter", {"name", "nodeSelector"}), "nodeSelector");
  EXPECT_EQ(Closest("colour", {"name", "nodeSelector"}), "");
}

TEST(DnsNames, FollowKubernetes) {
  for (const char* name : {"a", "a-b.c", "0.a--b"}) EXPECT_TRUE(IsDnsName(name)) << name;
  for (const char* name : {"", "A", "-a", "a-", "a..b", "a-.b", "a.-b", ".a", "a.", "a_b"}) {
    EXPECT_FALSE(IsDnsName(name)) << name;
  }
}

TEST(Labels, KeepsTextOfEveryLengthBesideCommonKeys) {
  for (size_t size = 0; size < 300; ++size) {
    const std::string key(size, 'z');
    const std::string value(size, '\xff');
    const std::vector<Labels::Entry> entries = {
        {label::kArch, value}, {label::kInstanceType, label::kArch}, {key, value}};
    const Labels labels(entries);
    EXPECT_TRUE(std::ranges::is_permutation(labels.Entries(), entries)) << size;
    EXPECT_EQ(labels.Find(key), value);
    EXPECT_EQ(labels.Find(label::kBetaInstanceType), std::nullopt);
  }
}

}  // namespace
}  // namespace plimsoll
