#include "kube/webhook_trust.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "codec/json.h"
#include "kube/object_api.h"

namespace plimsoll {

WebhookTrust::WebhookTrust(Client& client, std::string path, std::stop_token stop)
    : path_(std::move(path)), stop_(std::move(stop)) {
  const std::optional<std::string> text = GetObject(client, path_, stop_);
  if (!text) return;
  JsonParser parser;
  const Value configuration = parser.Parse(*text);
  version_ = configuration["metadata"]["resourceVersion"].Text();
  for (const Value each : configuration["webhooks"].Items()) {
    webhooks_.push_back({each["name"].Text(), DecodeBytes(each["clientConfig"]["caBundle"])});
  }
}

bool WebhookTrust::Holds(const std::string& bundle) const {
  return std::ranges::all_of(webhooks_, [&](const Webhook& each) { return each.bundle == bundle; });
}

std::string WebhookTrust::Bundle() const { return webhooks_.empty() ? "" : webhooks_[0].bundle; }

bool WebhookTrust::Inject(Client& client, const std::string& bundle) const {
  if (Holds(bundle)) return true;
  nlohmann::json patch;
  for (const Webhook& each : webhooks_) {
    patch["webhooks"].push_back({{"name", each.name}, {"clientConfig", {{"caBundle", absl::Base64Escape(bundle)}}}});
  }
  return PatchObject(client, path_, version_, std::move(patch), stop_);
}

}  // namespace plimsoll
