#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "kube/client.h"

namespace plimsoll {

// The caBundle of each webhook in one webhook configuration, as it was when read. A configuration that does not exist
// has no webhooks.
class WebhookTrust {
 public:
  // `path` is the configuration's in the API. Throws InputError.
  WebhookTrust(Client& client, std::string path, std::stop_token stop);

  bool Holds(const std::string& bundle) const;
  std::string Bundle() const;  // The first webhook's.

  // Gives every webhook the bundle. Returns false if the configuration has changed since it was read. Throws
  // InputError.
  bool Inject(Client& client, const std::string& bundle) const;

 private:
  struct Webhook {
    std::string name;
    std::string bundle;
  };

  std::string path_;
  std::stop_token stop_;
  std::string version_;
  std::vector<Webhook> webhooks_;
};

}  // namespace plimsoll
