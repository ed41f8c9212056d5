// When to replace a self-made authority and certificate, so that no client ever meets one that it does not trust.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "certs/issue.h"

namespace plimsoll {

struct CertificateSet {
  std::string authorities;    // What clients must trust, newest first.
  std::string authority_key;  // Of the newest.
  KeyPair serving;

  bool operator==(const CertificateSet&) const = default;
};

struct RenewalTerms {
  std::vector<std::string> hosts;
  int64_t lifetime = 0;  // Of a serving certificate, in seconds.
};

inline constexpr int64_t kAuthorityLifetimes = 10;  // An authority lasts as long as this many certificates.

// Takes the next step, if one is due, and replaces whatever is missing or damaged. Each certificate is renewed with a
// third of its lifetime left. An authority is replaced in three steps, a twelfth of `lifetime` apart: the new one joins
// `authorities`; it signs the serving certificate; the old one leaves. The second step waits until `published`, which
// says that clients hold `set.authorities`.
CertificateSet Renew(CertificateSet set, const RenewalTerms& terms, bool published, UnixSeconds now);

}  // namespace plimsoll
