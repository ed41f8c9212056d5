#include "certs/inspect.h"

#include <openssl/x509v3.h>

#include <algorithm>

#include "certs/openssl.h"

namespace plimsoll {
namespace {

// Gives the empty value of the answer's type if `ask` meets bad PEM.
template <typename Ask>
auto OrNothing(Ask ask) -> decltype(ask()) {
  try {
    auto answer = ask();
    ERR_clear_error();
    return answer;
  } catch (const InputError&) {
    return {};
  }
}

Certificate First(std::string_view pem) { return std::move(ReadCertificates(pem)[0]); }

}  // namespace

std::vector<std::string> SplitBundle(std::string_view pem) {
  return OrNothing([&] {
    std::vector<std::string> parts;
    for (const Certificate& each : ReadCertificates(pem)) parts.push_back(ToPem(each.get()));
    return parts;
  });
}

bool KeyMatches(const KeyPair& pair) {
  return OrNothing(
      [&] { return X509_check_private_key(First(pair.certificate).get(), ReadPrivateKey(pair.key).get()) == 1; });
}

bool IsAuthority(std::string_view certificate) {
  return OrNothing([&] { return X509_check_ca(First(certificate).get()) == 1; });
}

bool IsSignedBy(std::string_view certificate, std::string_view authority) {
  return OrNothing(
      [&] { return X509_verify(First(certificate).get(), X509_get0_pubkey(First(authority).get())) == 1; });
}

bool CoversHost(std::string_view certificate, const std::string& host) {
  return OrNothing([&] {
    const Certificate parsed = First(certificate);
    return X509_check_ip_asc(parsed.get(), host.c_str(), 0) == 1 ||
           X509_check_host(parsed.get(), host.c_str(), 0, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT, nullptr) == 1;
  });
}

std::optional<UnixSeconds> AuthorityExpiry(std::string_view chain, std::string_view authorities) {
  std::vector<std::string> candidates = SplitBundle(std::string(chain) + "\n" + std::string(authorities));
  // An authority that was renewed with the same key lasts as long as its latest copy.
  std::ranges::sort(candidates, std::greater(), [](const std::string& each) { return ValidityOf(each).until; });
  std::optional<UnixSeconds> expiry;
  for (std::string subject(chain);;) {
    const auto signer = std::ranges::find_if(candidates, [&](const auto& each) { return IsSignedBy(subject, each); });
    if (signer == candidates.end()) return expiry;
    subject = std::move(*signer);
    candidates.erase(signer);
    const UnixSeconds until = ValidityOf(subject).until;
    expiry = std::min(until, expiry.value_or(until));
    if (IsSignedBy(subject, subject)) return expiry;
  }
}

}  // namespace plimsoll
