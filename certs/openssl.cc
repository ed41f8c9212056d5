#include "certs/openssl.h"

namespace plimsoll {
namespace {

Bio Reader(std::string_view pem) {
  return Bio(BIO_new_mem_buf(pem.empty() ? "" : pem.data(), static_cast<int>(pem.size())));
}

int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

}  // namespace

void Expect(bool succeeded, std::string_view problem) {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  if (!succeeded) throw InputError(std::string(problem) + (reason != nullptr ? std::string(": ") + reason : ""));
}

std::vector<Certificate> ReadCertificates(std::string_view pem) {
  const Bio reader = Reader(pem);
  std::vector<Certificate> certificates;
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, NoPassphrase, nullptr)) certificates.emplace_back(next);
  Expect(!certificates.empty(), "not a PEM certificate");
  return certificates;
}

PrivateKey ReadPrivateKey(std::string_view pem) {
  PrivateKey key(PEM_read_bio_PrivateKey(Reader(pem).get(), nullptr, NoPassphrase, nullptr));
  Expect(key != nullptr, "not an unencrypted PEM private key");
  return key;
}

}  // namespace plimsoll
