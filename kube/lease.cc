#include "kube/lease.h"

#include <absl/time/clock.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "kube/clock.h"
#include "kube/log.h"

namespace plimsoll {
namespace {

using nlohmann::json;

constexpr int kLeaseSeconds = 15;
constexpr std::chrono::seconds kRenewWithin{10};
constexpr std::chrono::seconds kRetry{2};
constexpr int kTimeoutSeconds = 3;

std::string NewIdentity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::random_device random;
  return fmt::format("{}_{:08x}{:08x}", host.data(), random(), random());
}

// The API takes exactly six fractional digits.
std::string MicroTime() { return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", absl::Now(), absl::UTCTimeZone()); }

}  // namespace

Lease::Lease(std::shared_ptr<Credentials> credentials, const std::string& ns, std::string name)
    : client_(std::move(credentials)),
      name_(std::move(name)),
      collection_("/apis/coordination.k8s.io/v1/namespaces/" + EscapeQuery(ns) + "/leases"),
      identity_(NewIdentity()),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void Lease::Run(const std::stop_token& stop) {
  bool was_held = false;
  std::string last_problem;
  do {
    std::string problem;
    try {
      problem = Campaign();
    } catch (const json::exception& error) {
      problem = error.what();
    }
    if (!problem.empty() && problem != last_problem) {
      Log(Level::kWarning, "cannot take or renew the lease", {{"lease", name_}, {"error", problem}});
    }
    last_problem = problem;
    if (Held() != was_held) {
      was_held = !was_held;
      Log(Level::kInfo, was_held ? "took the lease" : "lost the lease", {{"lease", name_}, {"identity", identity_}});
    }
  } while (Sleep(stop, kRetry));
  if (Held()) Resign();
}

std::string Lease::Campaign() {
  const Clock::time_point started = Clock::now();
  const std::string path = collection_ + "/" + name_;
  const ApiResponse current = client_.Send({.path = path, .timeout_seconds = kTimeoutSeconds});
  if (!current.Ok() && current.status != 404) return current.Problem();
  json lease = current.Ok() ? json::parse(current.body) : json{{"metadata", {{"name", name_}}}};
  json& spec = lease["spec"];
  if (spec.is_null()) spec = json::object();
  // Clocks differ between machines, so a lease expires by how long it has been seen unchanged from here.
  if (const std::string version = lease["metadata"].value("resourceVersion", ""); version != seen_version_) {
    seen_version_ = version;
    seen_at_ = Clock::now();
  }
  if (const std::string holder = spec.value("holderIdentity", ""); holder != identity_) {
    held_until_ = Clock::time_point();
    const std::chrono::seconds duration(spec.value("leaseDurationSeconds", kLeaseSeconds));
    if (!holder.empty() && Clock::now() < seen_at_ + duration) return {};
    spec["acquireTime"] = MicroTime();
    spec["leaseTransitions"] = spec.value("leaseTransitions", -1) + 1;
  }
  spec["holderIdentity"] = identity_;
  spec["leaseDurationSeconds"] = kLeaseSeconds;
  spec["renewTime"] = MicroTime();
  const ApiResponse written = client_.Send({.method = current.Ok() ? "PUT" : "POST",
                                            .path = current.Ok() ? path : collection_,
                                            .body = lease.dump(),
                                            .timeout_seconds = kTimeoutSeconds});
  if (written.Ok()) held_until_ = started + kRenewWithin;
  return written.Ok() || written.status == 409 ? "" : written.Problem();
}

// Spares the next leader the wait. If it fails, the lease expires anyway.
void Lease::Resign() {
  held_until_ = Clock::time_point();
  const std::string path = collection_ + "/" + name_;
  json lease = json::parse(client_.Send({.path = path, .timeout_seconds = kTimeoutSeconds}).body, nullptr, false);
  const json::json_pointer holder("/spec/holderIdentity");
  if (!lease.contains(holder) || lease[holder] != identity_) return;
  lease[holder] = "";
  client_.Send({.method = "PUT", .path = path, .body = lease.dump(), .timeout_seconds = kTimeoutSeconds});
}

}  // namespace plimsoll
