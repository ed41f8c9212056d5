#include "certs/openssl.h"

namespace plimsoll {
namespace {

Bio Reader(std::string_view pem) {
  return Bio(BIO_new_mem_buf(pem.empty() ? "" : pem.data(), static_cast<int>(pem.size())));
}

int NoPassphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

template <typename Write>
std::string Written(Write write) {
  const Bio out(BIO_new(BIO_s_mem()));
  Expect(write(out.get()) == 1, "cannot write PEM");
  char* data = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(out.get(), &data));
  return {data, size};
}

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
  // Any other reason to stop is a damaged entry, as in a chain that is half written.
  const bool reached_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  Expect(!certificates.empty() && reached_end, "not a PEM certificate");
  return certificates;
}

PrivateKey ReadPrivateKey(std::string_view pem) {
  PrivateKey key(PEM_read_bio_PrivateKey(Reader(pem).get(), nullptr, NoPassphrase, nullptr));
  Expect(key != nullptr, "not an unencrypted PEM private key");
  return key;
}

std::string ToPem(const X509* certificate) {
  return Written([&](BIO* out) { return PEM_write_bio_X509(out, certificate); });
}

std::string ToPem(const EVP_PKEY* key) {
  return Written([&](BIO* out) { return PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr); });
}

}  // namespace plimsoll
