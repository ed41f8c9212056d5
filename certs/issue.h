// Makes certificates, all with P-256 keys. Every function throws InputError on PEM that it cannot use.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/time.h"

namespace plimsoll {

// Both are PEM.
struct KeyPair {
  std::string certificate;
  std::string key;

  bool operator==(const KeyPair&) const = default;
};

struct Validity {
  UnixSeconds from = 0;
  UnixSeconds until = 0;
};

inline constexpr int64_t kClockSkew = 3600;  // Certificates start this early, for peers whose clocks are behind.

inline Validity ValidFor(int64_t seconds, UnixSeconds now) { return {now - kClockSkew, now + seconds}; }

int64_t LifetimeOfDays(double days);  // In seconds. Throws InputError if it is out of range.

inline std::vector<std::string> LoopbackHosts() { return {"localhost", "127.0.0.1", "::1"}; }

void CheckHost(const std::string& host);  // Throws InputError unless it is a DNS name or an IP address.

KeyPair IssueAuthority(const Validity& validity);

// For a server or a client. Each of `hosts` is a DNS name or an IP address.
KeyPair IssueCertificate(const KeyPair& authority, const std::vector<std::string>& hosts, const Validity& validity);

// Of the first certificate in `pem`.
Validity ValidityOf(std::string_view pem);

}  // namespace plimsoll
