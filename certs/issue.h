// Makes certificates, all with P-256 keys. Every function throws InputError on PEM that it cannot use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/time.h"

namespace plimsoll {

// Both are PEM.
struct KeyPair {
  std::string certificate;
  std::string key;
};

struct Validity {
  UnixSeconds from = 0;
  UnixSeconds until = 0;
};

KeyPair IssueAuthority(const Validity& validity);

// For a server or a client. Each of `hosts` is a DNS name or an IP address.
KeyPair IssueCertificate(const KeyPair& authority, const std::vector<std::string>& hosts, const Validity& validity);

// Of the first certificate in `pem`.
Validity ValidityOf(std::string_view pem);

}  // namespace plimsoll
