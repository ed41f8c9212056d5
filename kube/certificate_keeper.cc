#include "kube/certificate_keeper.h"

#include <algorithm>

#include "certs/inspect.h"
#include "kube/clock.h"
#include "model/error.h"

namespace plimsoll {
namespace {

constexpr std::chrono::milliseconds kRetry{1000};

bool IsValidNow(const std::string& certificate) {
  const Validity validity = ValidityOf(certificate);
  return validity.from <= Now() && Now() < validity.until;
}

}  // namespace

CertificateKeeper::CertificateKeeper(TlsIdentity& identity, Refresh refresh, const Schedule& schedule)
    : identity_(identity), refresh_(std::move(refresh)) {
  const auto deadline = std::chrono::steady_clock::now() + schedule.patience;
  std::string problem = Poll({});
  for (; in_use_.serving.key.empty(); problem = Poll({})) {
    if (std::chrono::steady_clock::now() >= deadline) throw InputError("cannot load a certificate: " + problem);
    std::this_thread::sleep_for(kRetry);
  }
  const auto report = [this](const std::string& error) {
    error.empty() ? health_.Succeed() : health_.Fail("certificate trouble; the last good pair stays", error);
  };
  report(problem);
  thread_ = std::jthread([this, report, period = schedule.period](const std::stop_token& stop) {
    while (Sleep(stop, health_.ok() ? period : std::min(period, kRetry))) {
      const std::string error = Poll(stop);
      if (!stop.stop_requested()) report(error);
    }
  });
}

std::string CertificateKeeper::Poll(const std::stop_token& stop) {
  std::string problem;
  TlsMaterial material = in_use_;
  try {
    refresh_(material, stop);
  } catch (const InputError& error) {
    problem = error.what();
  }
  try {
    if (material != in_use_ || (problem.empty() && in_use_.serving.key.empty())) Load(material);
  } catch (const InputError& error) {
    return problem.empty() ? error.what() : problem;
  }
  if (!problem.empty()) return problem;
  if (!IsValidNow(in_use_.serving.certificate)) return "the certificate has expired or is not valid yet";
  const auto authority = expiries_.find("ca");
  return authority != expiries_.end() && authority->second <= Now() ? "the certificate's authority has expired" : "";
}

void CertificateKeeper::Load(const TlsMaterial& material) {
  const std::string& certificate = material.serving.certificate;
  if (!in_use_.serving.key.empty() && IsValidNow(in_use_.serving.certificate) && !IsValidNow(certificate)) {
    throw InputError("the new certificate has expired or is not valid yet");
  }
  identity_.Load(material.serving, material.client_authorities);
  if (material.serving != in_use_.serving) Log(Level::kInfo, "certificate loaded");
  in_use_ = material;

  std::map<std::string, UnixSeconds> expiries = {{"serving", ValidityOf(certificate).until}};
  if (const auto until = AuthorityExpiry(certificate, material.authorities)) expiries["ca"] = *until;
  for (const std::string& each : SplitBundle(material.client_authorities)) {
    expiries["client-ca"] = std::max(expiries["client-ca"], ValidityOf(each).until);
  }
  const std::lock_guard lock(mutex_);
  expiries_ = std::move(expiries);
}

std::map<std::string, UnixSeconds> CertificateKeeper::Expiries() const {
  const std::lock_guard lock(mutex_);
  return expiries_;
}

}  // namespace plimsoll
