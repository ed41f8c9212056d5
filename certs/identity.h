#pragma once

#include <openssl/types.h>

#include <memory>
#include <mutex>
#include <string_view>

#include "certs/issue.h"

namespace plimsoll {

// The certificate that a server presents. It can be replaced while connections are open. Thread-safe.
class TlsIdentity {
 public:
  // New connections use the pair from now on. With `client_authorities` (PEM), clients are asked for a certificate but
  // may go without one. Throws InputError, and then the last good pair stays.
  void Load(const KeyPair& pair, std::string_view client_authorities);

  std::shared_ptr<SSL_CTX> Context() const;  // Null before the first Load.

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace plimsoll
