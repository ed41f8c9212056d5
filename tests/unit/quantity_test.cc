#include "model/quantity.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>
#include <string>

#include "model/resources.h"

namespace plimsoll {
namespace {

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();

TEST(Quantity, FollowsTheGrammarAndRoundsAwayFromZero) {
  const std::tuple<const char*, int64_t, int64_t> cases[] = {
      {"0", 0, 0},
      {"-0", 0, 0},
      {"007", 7000, 7},
      {"+2", 2000, 2},
      {" 2 ", 2000, 2},
      {"1.", 1000, 1},
      {".5", 500, 1},
      {"0.1", 100, 1},
      {"400m", 400, 1},
      {"0.5m", 1, 1},
      {"1n", 1, 1},
      {"1500u", 2, 1},
      {"-1500u", -2, -1},
      {"1k", 1'000'000, 1000},
      {"1Ki", 1'024'000, 1024},
      {"1.1Gi", 1'181'116'006'400, 1'181'116'007},
      {"1181116006400m", 1'181'116'006'400, 1'181'116'007},
      {"1E3", 1'000'000, 1000},
      {"16e+9", 16'000'000'000'000, 16'000'000'000},
      {"12e-1", 1200, 2},
      {"1e-2000000000", 1, 1},
      {"0e2000000000", 0, 0},
      {"1.00000000000000000000000001", 1001, 2},
      {"1E", kLargest, 1'000'000'000'000'000'000},
      {"7Ei", kLargest, int64_t{7} << 60},
      {"8Ei", kLargest, kLargest},
      {"1e30", kLargest, kLargest},
      {"-99999999999999999999999999Ei", -kLargest, -kLargest},
  };
  for (const auto& [text, milli, whole] : cases) {
    const std::optional<Quantity> parsed = ParseQuantity(text);
    ASSERT_TRUE(parsed) << text;
    EXPECT_EQ(parsed->milli, milli) << text;
    EXPECT_EQ(parsed->whole, whole) << text;
  }
}

TEST(Quantity, RefusesWhatIsNotInTheGrammar) {
  for (const char* text : {"",      "1K",   "1KB", "1GB", "1gi", "1ki",   "1Gib",  "1 Gi",  "1,5", "1_000",
                           "1.2.3", "0x10", "--1", "1e",  "1e+", "1e+-3", "1e1.5", "1e3Gi", "NaN", "50%"}) {
    EXPECT_FALSE(ParseQuantity(text)) << text;
  }
  EXPECT_FALSE(ParseQuantity(std::string_view("1\0", 2)));
}

TEST(Quantity, AgreesWithExactArithmetic) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) {
    const auto hundredths = static_cast<int64_t>(random() % 1'000'000);
    const std::string number =
        std::to_string(hundredths / 100) + "." + std::to_string(100 + hundredths % 100).substr(1);
    for (const auto& [suffix, unit] : {std::pair{"", int64_t{1}}, {"M", 1'000'000}, {"Mi", kMi}, {"Gi", kGi}}) {
      ASSERT_EQ(ParseQuantity(number + suffix)->milli, hundredths * unit * 10) << number << suffix;
      ASSERT_EQ(ParseQuantity(number + suffix)->whole, (hundredths * unit + 99) / 100) << number << suffix;
    }
  }
}

TEST(Quantity, PrintsInTheSafeDirection) {
  EXPECT_EQ(FormatAmount(kCpu, 3920), "3920m");
  EXPECT_EQ(FormatAmount(kMemory, 30 * kGi), "30Gi");
  EXPECT_EQ(FormatAmount(kMemory, 100 * kMi + 1, Round::kDown), "100Mi");
  EXPECT_EQ(FormatAmount(kMemory, 100 * kMi + 1, Round::kUp), "101Mi");
}

TEST(Quantity, SumsSaturate) {
  EXPECT_EQ(SaturatingAdd(kLargest, 1), kLargest);
  EXPECT_EQ(SaturatingAdd(-kLargest, -2), -kLargest);
  EXPECT_EQ((Resources{.memory = kLargest} + Resources{.memory = kLargest}).memory, kLargest);
}

}  // namespace
}  // namespace plimsoll
