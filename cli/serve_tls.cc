#include "cli/serve.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"

namespace plimsoll {
namespace {

struct TlsOptions {
  std::string certificate;
  std::string key;
  std::string client_authority;
};

std::shared_ptr<void> Start(const TlsOptions& options, ServeContext& context) {
  if (options.certificate.empty() != options.key.empty()) throw InputError("--tls-cert and --tls-key go together");
  const Validity validity{Now() - 3600, Now() + int64_t{365} * 86400};
  const KeyPair pair = options.key.empty()
                           ? IssueCertificate(IssueAuthority(validity), {"localhost", "127.0.0.1", "::1"}, validity)
                           : KeyPair{ReadFile(options.certificate), ReadFile(options.key)};
  context.tls.Load(pair, options.client_authority.empty() ? "" : ReadFile(options.client_authority));
  return nullptr;
}

}  // namespace

ServePart TlsPart() {
  const auto options = std::make_shared<TlsOptions>();
  return {{{"--tls-cert", "FILE", &options->certificate, "The server's certificate chain; with none, it makes its own"},
           {"--tls-key", "FILE", &options->key, "Its key"},
           {"--client-ca", "FILE", &options->client_authority, "Authorities whose clients may call the extender"}},
          [options](ServeContext& context) { return Start(*options, context); }};
}

}  // namespace plimsoll
