#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "certs/inspect.h"
#include "certs/renewal.h"
#include "kube/certificate_keeper.h"
#include "kube/clock.h"
#include "model/error.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::HasSubstr;

constexpr int64_t kDay = 86400;
constexpr UnixSeconds kStart = 1'800'000'000;

RenewalTerms Terms() { return {{"plimsoll.system.svc", "10.0.0.1"}, 365 * kDay}; }

bool Trusts(const std::string& bundle, const KeyPair& serving, UnixSeconds now) {
  return ValidityOf(serving.certificate).until > now && AuthorityExpiry(serving.certificate, bundle).value_or(0) > now;
}

TEST(Renewal, LeavesAFreshSetAlone) {
  const CertificateSet set = Renew({}, Terms(), false, kStart);
  EXPECT_TRUE(Trusts(set.authorities, set.serving, kStart));
  EXPECT_TRUE(CoversHost(set.serving.certificate, "10.0.0.1"));
  EXPECT_EQ(Renew(set, Terms(), true, kStart + 240 * kDay), set);
  const CertificateSet renewed = Renew(set, Terms(), true, kStart + 250 * kDay);
  EXPECT_NE(renewed.serving, set.serving);
  EXPECT_EQ(renewed.authorities, set.authorities);
}

// A client may be a step behind the server, or a step ahead of it.
TEST(Renewal, B3NoClientMeetsAnUntrustedCertificateInFifteenYears) {
  std::mt19937 random(7);
  CertificateSet set = Renew({}, Terms(), false, kStart);
  std::set<std::string> keys;
  for (UnixSeconds now = kStart; now < kStart + kDay * 365 * 15; now += kDay * (20 + random() % 40)) {
    const CertificateSet next = Renew(set, Terms(), true, now);
    ASSERT_TRUE(Trusts(set.authorities, next.serving, now)) << (now - kStart) / kDay;
    ASSERT_TRUE(Trusts(next.authorities, set.serving, now)) << (now - kStart) / kDay;
    ASSERT_LE(SplitBundle(next.authorities).size(), 2);
    set = next;
    keys.insert(set.authority_key);
  }
  EXPECT_EQ(keys.size(), 3);
  EXPECT_EQ(SplitBundle(set.authorities).size(), 1);
}

TEST(Renewal, ANewAuthoritySignsNothingUntilClientsHaveIt) {
  CertificateSet set = Renew({}, Terms(), false, kStart);
  const KeyPair first = set.serving;
  set.authority_key.clear();
  set = Renew(set, Terms(), true, kStart);
  EXPECT_EQ(SplitBundle(set.authorities).size(), 2);
  EXPECT_EQ(Renew(set, Terms(), true, kStart + 29 * kDay).serving, first);
  EXPECT_EQ(Renew(set, Terms(), false, kStart + 300 * kDay).serving, first);
  EXPECT_NE(Renew(set, Terms(), true, kStart + 31 * kDay).serving, first);
  EXPECT_NE(Renew(set, Terms(), false, kStart + 366 * kDay).serving, first);
}

TEST(Renewal, MendsWhateverIsDamaged) {
  const CertificateSet good = Renew({}, Terms(), false, kStart);
  const CertificateSet other = Renew({}, {{"elsewhere"}, kDay}, false, kStart);
  for (const CertificateSet& damaged : std::vector<CertificateSet>{
           {"junk", good.authority_key, good.serving},
           {good.authorities, other.authority_key, good.serving},
           {good.authorities, good.authority_key, {"junk", good.serving.key}},
           {good.authorities, good.authority_key, {good.serving.certificate, other.serving.key}},
           {good.serving.certificate, good.serving.key, good.serving},
           other}) {
    const CertificateSet mended = Renew(damaged, Terms(), true, kStart);
    EXPECT_TRUE(Trusts(mended.authorities, mended.serving, kStart));
    EXPECT_TRUE(KeyMatches(mended.serving));
    EXPECT_TRUE(KeyMatches({mended.authorities, mended.authority_key}));
    EXPECT_TRUE(CoversHost(mended.serving.certificate, "plimsoll.system.svc"));
    EXPECT_EQ(Renew(mended, Terms(), true, kStart), mended);
  }
}

TEST(Certificates, B3TheAuthoritysExpiryIsTheSignersNotTheBundles) {
  const KeyPair signer = IssueAuthority(ValidFor(kDay, kStart));
  const KeyPair unrelated = IssueAuthority(ValidFor(900 * kDay, kStart));
  const KeyPair leaf = IssueCertificate(signer, {"a"}, ValidFor(30 * kDay, kStart));
  EXPECT_EQ(AuthorityExpiry(leaf.certificate, unrelated.certificate + signer.certificate), kStart + kDay);
  EXPECT_EQ(AuthorityExpiry(leaf.certificate + signer.certificate, ""), kStart + kDay);
  EXPECT_EQ(AuthorityExpiry(leaf.certificate, unrelated.certificate), std::nullopt);
}

TEST(Certificates, RefusesAHalfWrittenChainAndNamesThatAreNotHosts) {
  const CertificateSet set = Renew({}, Terms(), false, kStart);
  const KeyPair half{set.serving.certificate + set.authorities.substr(0, 200), set.serving.key};
  EXPECT_THAT(ErrorFrom([&] { TlsIdentity().Load(half, ""); }), HasSubstr("not a PEM certificate"));
  for (const char* host : {"", "a,DNS:b", "a b", ".a", "*.", "https://a"}) {
    EXPECT_THAT(ErrorFrom([&] { CheckHost(host); }), HasSubstr("neither a DNS name")) << host;
  }
}

TEST(CertificateKeeper, KeepsAValidPairOverAnExpiredOne) {
  const KeyPair authority = IssueAuthority(ValidFor(kDay, Now()));
  const KeyPair good = IssueCertificate(authority, {"a"}, ValidFor(kDay, Now()));
  const KeyPair expired = IssueCertificate(authority, {"a"}, ValidFor(-60, Now()));
  TlsIdentity identity;
  const CertificateKeeper keeper(identity,
                                 [&](TlsMaterial& material, const std::stop_token& /*stop*/) {
                                   material.serving = material.serving.key.empty() ? good : expired;
                                 },
                                 {.period = std::chrono::milliseconds(1)});
  for (int i = 0; i < 10'000 && keeper.healthy(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_FALSE(keeper.healthy());
  EXPECT_EQ(keeper.Expiries().at("serving"), ValidityOf(good.certificate).until);
}

}  // namespace
}  // namespace plimsoll
