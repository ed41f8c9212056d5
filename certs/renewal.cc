#include "certs/renewal.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "certs/inspect.h"

namespace plimsoll {

CertificateSet Renew(CertificateSet set, const RenewalTerms& terms, bool published, UnixSeconds now) {
  const auto left = [&](const std::string& certificate) { return ValidityOf(certificate).until - now; };
  const auto age = [&](const std::string& certificate) { return now - ValidityOf(certificate).from - kClockSkew; };
  const int64_t overlap = terms.lifetime / 12;
  const int64_t authority_lifetime = terms.lifetime * kAuthorityLifetimes;

  std::vector<std::string> authorities = SplitBundle(set.authorities);
  std::erase_if(authorities, [&](const std::string& each) { return left(each) <= 0; });
  if (authorities.empty() || !KeyMatches({authorities[0], set.authority_key}) || !IsAuthority(authorities[0]) ||
      left(authorities[0]) < authority_lifetime / 3) {
    KeyPair fresh = IssueAuthority(ValidFor(authority_lifetime, now));
    authorities.insert(authorities.begin(), std::move(fresh.certificate));
    set.authority_key = std::move(fresh.key);
    published = false;
  }

  const std::string& newest = authorities[0];
  const std::string& serving = set.serving.certificate;
  const auto signer = std::ranges::find_if(authorities, [&](const auto& each) { return IsSignedBy(serving, each); });
  bool replace = signer == authorities.end() || !KeyMatches(set.serving) || left(serving) <= 0 ||
                 !std::ranges::all_of(terms.hosts, [&](const std::string& host) { return CoversHost(serving, host); });
  if (!replace && signer == authorities.begin()) {
    replace = left(serving) < terms.lifetime / 3;
    if (age(serving) >= overlap) authorities.resize(1);
  } else if (!replace) {
    replace = published && (age(newest) >= overlap || std::min(left(serving), left(*signer)) < overlap);
  }
  if (replace) set.serving = IssueCertificate({newest, set.authority_key}, terms.hosts, ValidFor(terms.lifetime, now));
  set.authorities = absl::StrJoin(authorities, "");
  return set;
}

}  // namespace plimsoll
