// The capacity page's listener, for `capacity --serve` and `serve --ui-listen`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/inputs.h"
#include "kube/cache.h"
#include "server/audit.h"
#include "server/http.h"
#include "server/page_access.h"

namespace plimsoll {

// What the pointers and references name must outlive the page.
struct PageSources {
  const Cache& cache;
  std::shared_ptr<Credentials> credentials;  // Null when the cluster comes from files.
  const TlsIdentity* tls = nullptr;          // Needed off loopback.
  const Audit* audit = nullptr;              // Null where there is no webhook.
  UnixSeconds at = 0;                        // When to judge the age of metrics; zero is now.
};

// On loopback it is plain HTTP and checks the Host header. Anywhere else it is HTTPS and its data needs a token.
class Page {
 public:
  Page(const std::string& address, PageSources sources);  // Throws InputError.

  std::string Url() const;

 private:
  HttpResponse Handle(const HttpRequest& request);

  const PageSources sources_;
  std::optional<TokenGate> gate_;
  std::optional<HttpServer> server_;
};

// The routes under /api/, for a request that may see them (cli/page_api.cc).
HttpResponse AnswerApi(const PageSources& sources, const HttpRequest& request);

// The kinds that the page reads, beyond those of KindsWith.
std::vector<Kind> PageKinds();

// The built-in example is a recording, so its metrics are judged when they were taken. Zero for any other cluster.
UnixSeconds RecordedAt(const Inputs& inputs, const Snapshot& snapshot);

}  // namespace plimsoll
