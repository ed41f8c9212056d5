#include "certs/issue.h"

#include <absl/strings/ascii.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "certs/openssl.h"
#include "model/text.h"

namespace plimsoll {
namespace {

using Extensions = std::vector<std::pair<int, std::string>>;

// With no issuer, the certificate signs itself.
KeyPair Issue(const char* name, const Validity& validity, Extensions extensions, X509* issuer, EVP_PKEY* issuer_key) {
  const PrivateKey key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Certificate owned(X509_new());
  X509* certificate = owned.get();
  const std::unique_ptr<BIGNUM, Freer<BN_free>> serial(BN_new());
  Expect(key && owned && serial && BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1,
         "cannot make a key");
  if (issuer == nullptr) issuer = certificate;

  X509_set_version(certificate, X509_VERSION_3);
  BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate));
  ASN1_TIME_set(X509_getm_notBefore(certificate), validity.from);
  ASN1_TIME_set(X509_getm_notAfter(certificate), validity.until);
  X509_set_pubkey(certificate, key.get());
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(issuer));

  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  extensions.emplace_back(NID_subject_key_identifier, "hash");
  extensions.emplace_back(NID_authority_key_identifier, "keyid");
  for (const auto& [id, text] : extensions) {
    const std::unique_ptr<X509_EXTENSION, Freer<X509_EXTENSION_free>> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, text.c_str()));
    Expect(extension && X509_add_ext(certificate, extension.get(), -1) == 1,
           "cannot put " + text + " in a certificate");
  }
  Expect(X509_sign(certificate, issuer_key != nullptr ? issuer_key : key.get(), EVP_sha256()) > 0, "cannot sign");
  return {ToPem(certificate), ToPem(key.get())};
}

UnixSeconds ToUnix(const ASN1_TIME* time) {
  std::tm parts{};
  Expect(ASN1_TIME_to_tm(time, &parts) == 1, "the certificate has a bad date");
  return timegm(&parts);
}

bool IsAddress(const std::string& host) {
  const std::unique_ptr<ASN1_OCTET_STRING, Freer<ASN1_OCTET_STRING_free>> address(a2i_IPADDRESS(host.c_str()));
  return address != nullptr;
}

}  // namespace

int64_t LifetimeOfDays(double days) {
  if (!(days >= 0.0001 && days <= 3650)) throw InputError("a certificate's lifetime must be from 0.0001 to 3650 days");
  return std::llround(days * 86400);
}

void CheckHost(const std::string& host) {
  const std::string_view name = std::string_view(host).substr(host.starts_with("*.") ? 2 : 0);
  const auto is_legal = [](char each) { return absl::ascii_isalnum(each) || each == '-' || each == '.'; };
  const bool is_name = !name.empty() && name.size() <= 253 && name[0] != '.' && std::ranges::all_of(name, is_legal);
  if (!is_name && !IsAddress(host)) throw InputError(Quoted(host) + " is neither a DNS name nor an IP address");
}

KeyPair IssueAuthority(const Validity& validity) {
  return Issue("plimsoll-ca", validity,
               {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"}, {NID_key_usage, "critical,keyCertSign"}},
               nullptr, nullptr);
}

KeyPair IssueCertificate(const KeyPair& authority, const std::vector<std::string>& hosts, const Validity& validity) {
  std::string names;
  for (const std::string& host : hosts) {
    CheckHost(host);
    names += (names.empty() ? "" : ",") + std::string(IsAddress(host) ? "IP:" : "DNS:") + host;
  }
  return Issue("plimsoll", validity,
               {{NID_basic_constraints, "critical,CA:FALSE"},
                {NID_key_usage, "critical,digitalSignature"},
                {NID_ext_key_usage, "serverAuth,clientAuth"},
                {NID_subject_alt_name, names}},
               ReadCertificates(authority.certificate)[0].get(), ReadPrivateKey(authority.key).get());
}

Validity ValidityOf(std::string_view pem) {
  const std::vector<Certificate> certificates = ReadCertificates(pem);
  return {ToUnix(X509_get0_notBefore(certificates[0].get())), ToUnix(X509_get0_notAfter(certificates[0].get()))};
}

}  // namespace plimsoll
