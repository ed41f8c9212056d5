// Questions about certificates. Text that is not PEM answers no, and never throws. Each takes the first certificate
// of its text unless it says otherwise.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "certs/issue.h"

namespace plimsoll {

std::vector<std::string> SplitBundle(std::string_view pem);  // Each certificate in it, in order.

bool KeyMatches(const KeyPair& pair);
bool IsAuthority(std::string_view certificate);
bool IsSignedBy(std::string_view certificate, std::string_view authority);
bool CoversHost(std::string_view certificate, const std::string& host);

// When the first of the authorities that a certificate depends on expires. They are looked for in the rest of its
// `chain` and in `authorities`; unset if its signer is in neither.
std::optional<UnixSeconds> AuthorityExpiry(std::string_view chain, std::string_view authorities);

}  // namespace plimsoll
