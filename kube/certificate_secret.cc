#include "kube/certificate_secret.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "codec/json.h"
#include "kube/clock.h"
#include "kube/log.h"
#include "kube/object_api.h"
#include "kube/webhook_trust.h"
#include "model/error.h"

namespace plimsoll {
namespace {

constexpr int kMostConflicts = 5;

struct Stored {
  CertificateSet set;
  std::string version;  // Empty if there is no Secret.
};

Stored ReadSecret(Client& client, const std::string& path, const std::stop_token& stop) {
  const std::optional<std::string> text = GetObject(client, path, stop);
  if (!text) return {};
  JsonParser parser;
  const Value secret = parser.Parse(*text);
  const auto key = [&](std::string_view name) { return DecodeBytes(secret["data"][name]); };
  return {{key("ca.crt"), key("ca.key"), {key("tls.crt"), key("tls.key")}},
          secret["metadata"]["resourceVersion"].Text()};
}

}  // namespace

CertificateSecret::CertificateSecret(std::shared_ptr<Credentials> credentials, CertificateSecretOptions options)
    : client_(std::move(credentials)),
      options_(std::move(options)),
      collection_("/api/v1/namespaces/" + EscapeQuery(options_.ns) + "/secrets") {
  const auto add = [&](const std::string& plural, const std::string& name) {
    if (!name.empty()) {
      webhook_paths_.push_back("/apis/admissionregistration.k8s.io/v1/" + plural + "/" + EscapeQuery(name));
    }
  };
  add("validatingwebhookconfigurations", options_.validating_webhook);
  add("mutatingwebhookconfigurations", options_.mutating_webhook);
}

void CertificateSecret::Sync(const std::stop_token& stop) {
  for (int attempt = 0; attempt < kMostConflicts; ++attempt) {
    if (TrySync(stop)) return;
  }
  throw InputError("something keeps rewriting the Secret or the webhook configurations");
}

bool CertificateSecret::TrySync(const std::stop_token& stop) {
  // Webhooks are read before the Secret, so that a bundle from an older Secret cannot overwrite a newer one. Trouble
  // with them is raised last, since it must not keep the serving certificate from being renewed.
  std::string trouble;
  std::vector<WebhookTrust> webhooks;
  for (const std::string& path : webhook_paths_) {
    try {
      webhooks.emplace_back(client_, path, stop);
    } catch (const InputError& error) {
      trouble = error.what();
    }
  }
  const Stored stored = ReadSecret(client_, collection_ + "/" + EscapeQuery(options_.name), stop);

  // An emptied Secret is refilled from memory. A new replica has none, and keeps trusting what the others still serve.
  CertificateSet set = stored.set.authorities.empty() ? current_ : stored.set;
  if (set.authorities.empty() && !webhooks.empty()) set.authorities = webhooks[0].Bundle();
  const bool published =
      trouble.empty() && std::ranges::all_of(webhooks, [&](const auto& each) { return each.Holds(set.authorities); });
  set = Renew(std::move(set), options_.terms, published, Now());
  if (set != stored.set && !Write(set, stored.version, stop)) return false;

  current_ = std::move(set);
  if (!std::ranges::all_of(webhooks, [&](const auto& each) { return each.Inject(client_, current_.authorities); })) {
    return false;
  }
  if (!trouble.empty()) throw InputError(trouble);
  return true;
}

bool CertificateSecret::Write(const CertificateSet& set, const std::string& version, const std::stop_token& stop) {
  const nlohmann::json secret = {{"apiVersion", "v1"},
                                 {"kind", "Secret"},
                                 {"metadata", {{"name", options_.name}}},
                                 {"data",
                                  {{"ca.crt", absl::Base64Escape(set.authorities)},
                                   {"ca.key", absl::Base64Escape(set.authority_key)},
                                   {"tls.crt", absl::Base64Escape(set.serving.certificate)},
                                   {"tls.key", absl::Base64Escape(set.serving.key)}}}};
  const bool written =
      version.empty() ? CreateObject(client_, collection_, secret, stop)
                      : PatchObject(client_, collection_ + "/" + EscapeQuery(options_.name), version, secret, stop);
  if (written) Log(Level::kInfo, "certificates written", {{"namespace", options_.ns}, {"secret", options_.name}});
  return written;
}

}  // namespace plimsoll
