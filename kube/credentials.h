#pragma once

#include <mutex>
#include <string>

#include "kube/kubeconfig.h"
#include "model/time.h"

namespace plimsoll {

// What to log in with at this moment. It rereads a token file every minute, and reruns an exec plugin when its answer
// expires. Thread-safe, and shared by every Client of one connection.
class Credentials {
 public:
  struct Login {
    std::string token;
    std::string certificate;
    std::string key;
  };

  explicit Credentials(Connection connection) : connection_(std::move(connection)) {}

  const Connection& connection() const { return connection_; }

  Login Current();  // Throws InputError.
  void Forget();    // The server has refused the current one.

 private:
  const Connection connection_;
  std::mutex mutex_;
  Login login_;
  UnixSeconds good_until_ = 0;
};

}  // namespace plimsoll
