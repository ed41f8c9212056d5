// Ownership and errors for OpenSSL's objects. Private to certs/.
#pragma once

#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.h"

namespace plimsoll {

template <auto Free>
struct Freer {
  template <typename T>
  void operator()(T* object) const {
    Free(object);
  }
};
using Bio = std::unique_ptr<BIO, Freer<BIO_free>>;
using Certificate = std::unique_ptr<X509, Freer<X509_free>>;
using PrivateKey = std::unique_ptr<EVP_PKEY, Freer<EVP_PKEY_free>>;

// Throws InputError with `problem` and OpenSSL's reason unless `succeeded`.
void Expect(bool succeeded, std::string_view problem);

std::vector<Certificate> ReadCertificates(std::string_view pem);  // At least one.
PrivateKey ReadPrivateKey(std::string_view pem);

std::string ToPem(const X509* certificate);
std::string ToPem(const EVP_PKEY* key);

}  // namespace plimsoll
