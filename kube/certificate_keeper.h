#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

#include "certs/identity.h"
#include "kube/reload_health.h"

namespace plimsoll {

struct TlsMaterial {
  KeyPair serving;
  std::string authorities;  // Those that signed it, if known. Only their expiry is used.
  std::string client_authorities;

  bool operator==(const TlsMaterial&) const = default;
};

// Keeps a TlsIdentity loaded with the latest good material until it is destroyed.
class CertificateKeeper {
 public:
  // Updates the material, and throws InputError if anything went wrong. What it updated before that is still used.
  using Refresh = std::function<void(TlsMaterial&, const std::stop_token&)>;

  struct Schedule {
    std::chrono::milliseconds period{0};
    std::chrono::seconds patience{0};  // How long to try for the first certificate.
  };

  // Returns with a certificate loaded, or throws InputError.
  CertificateKeeper(TlsIdentity& identity, Refresh refresh, const Schedule& schedule);

  bool healthy() const { return health_.ok(); }

  // Of what is in use: "serving", and where known "ca" and "client-ca".
  std::map<std::string, UnixSeconds> Expiries() const;

 private:
  std::string Poll(const std::stop_token& stop);  // Returns what went wrong, if anything.
  void Load(const TlsMaterial& material);

  TlsIdentity& identity_;
  const Refresh refresh_;
  TlsMaterial in_use_;
  ReloadHealth health_;
  mutable std::mutex mutex_;
  std::map<std::string, UnixSeconds> expiries_;
  std::jthread thread_;
};

}  // namespace plimsoll
