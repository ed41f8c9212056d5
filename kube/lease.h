#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <thread>

#include "kube/client.h"

namespace plimsoll {

// Leader election on a coordination.k8s.io Lease, with client-go's rules and timings. It campaigns on a thread of its
// own, and gives the lease up when it is destroyed.
class Lease {
 public:
  Lease(std::shared_ptr<Credentials> credentials, const std::string& ns, std::string name);

  // Turns false five seconds before any rival may take over. There is no fencing, so ask before each write.
  bool Held() const { return Clock::now() < held_until_.load(); }

 private:
  using Clock = std::chrono::steady_clock;

  void Run(const std::stop_token& stop);
  std::string Campaign();  // Returns what went wrong; losing to a rival is not wrong.
  void Resign();

  Client client_;
  const std::string name_;
  const std::string collection_;
  const std::string identity_;
  std::string seen_version_;
  Clock::time_point seen_at_;
  std::atomic<Clock::time_point> held_until_{};
  std::jthread thread_;
};

}  // namespace plimsoll
