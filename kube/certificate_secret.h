#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "certs/renewal.h"
#include "kube/client.h"

namespace plimsoll {

struct CertificateSecretOptions {
  std::string ns;
  std::string name;
  std::string validating_webhook;  // Configurations whose caBundle to keep; either may be empty.
  std::string mutating_webhook;
  RenewalTerms terms;
};

// The certificates that all replicas share, in a Secret with the keys ca.crt, ca.key, tls.crt and tls.key. There is no
// leader: every write names the version that it read, so one replica wins and the others adopt what it wrote.
class CertificateSecret {
 public:
  CertificateSecret(std::shared_ptr<Credentials> credentials, CertificateSecretOptions options);

  // Renews what is due and injects the authorities. Throws InputError; current() may have advanced even so.
  void Sync(const std::stop_token& stop);

  const CertificateSet& current() const { return current_; }  // Empty until the Secret has been read or written.

 private:
  bool TrySync(const std::stop_token& stop);  // False if another writer got in first.
  bool Write(const CertificateSet& set, const std::string& version, const std::stop_token& stop);

  Client client_;
  const CertificateSecretOptions options_;
  const std::string collection_;
  std::vector<std::string> webhook_paths_;
  CertificateSet current_;
};

}  // namespace plimsoll
