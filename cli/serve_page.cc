#include "cli/page.h"
#include "cli/serve.h"
#include "kube/log.h"

namespace plimsoll {
namespace {

std::shared_ptr<void> Start(const std::string& address, ServeContext& context) {
  if (address.empty()) return nullptr;
  for (const Kind kind : PageKinds()) context.extra_kinds.push_back(kind);
  const auto page = std::make_shared<Page>(
      address, PageSources{context.cache, context.credentials, &context.tls, &context.service.audit(),
                           RecordedAt(context.inputs, *context.cache.Current())});
  Log(Level::kInfo, "serving the capacity page", {{"url", page->Url()}});
  return page;
}

}  // namespace

ServePart PagePart() {
  const auto address = std::make_shared<std::string>();
  return {{{"--ui-listen", "HOST:PORT", address.get(), "Serve the capacity page; off loopback it needs a token"}},
          [address](ServeContext& context) { return Start(*address, context); }};
}

}  // namespace plimsoll
