#include <algorithm>
#include <filesystem>

#include "cli/serve.h"
#include "kube/certificate_keeper.h"
#include "kube/certificate_secret.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "model/error.h"

namespace plimsoll {
namespace {

using std::chrono::milliseconds;
using Refresh = CertificateKeeper::Refresh;

struct TlsOptions {
  std::string certificate;
  std::string key;
  std::string authority;
  std::string client_authority;
  std::string secret;
  std::string validating_webhook;
  std::string mutating_webhook;
  std::vector<std::string> hosts;
  double days = 365;

  RenewalTerms Terms() const { return {hosts.empty() ? LoopbackHosts() : hosts, LifetimeOfDays(days)}; }
};

void Check(const TlsOptions& options, const ServeContext& context) {
  const bool from_files = !options.certificate.empty();
  if (from_files == options.key.empty()) throw InputError("--tls-cert and --tls-key go together");
  if (from_files && (!options.secret.empty() || !options.hosts.empty())) {
    throw InputError("--tls-secret and --tls-host are for certificates that Plimsoll makes; leave out --tls-cert");
  }
  if (!from_files && !options.authority.empty()) throw InputError("--tls-ca needs --tls-cert");
  if (options.secret.empty() && !(options.validating_webhook + options.mutating_webhook).empty()) {
    throw InputError("--validating-webhook and --mutating-webhook need --tls-secret");
  }
  if (!options.secret.empty() && !context.credentials) throw InputError("--tls-secret needs a live cluster");
  for (const std::string& host : options.hosts) CheckHost(host);
}

// Gives the file's text at each call. A pipe can be read only once.
std::function<std::string()> Rereader(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable)) return [path] { return ReadFile(path); };
  return [text = path.empty() ? "" : ReadFile(path)] { return text; };
}

Refresh FromFiles(const TlsOptions& options) {
  return [certificate = Rereader(options.certificate), key = Rereader(options.key),
          authority = Rereader(options.authority)](TlsMaterial& material, const std::stop_token& /*stop*/) {
    material.serving = {certificate(), key()};
    material.authorities = authority();
  };
}

void Adopt(const CertificateSet& set, TlsMaterial& material) {
  material.serving = set.serving;
  material.authorities = set.authorities;
}

Refresh FromMemory(const TlsOptions& options) {
  return [terms = options.Terms(), set = CertificateSet()](TlsMaterial& material, const std::stop_token&) mutable {
    set = Renew(set, terms, true, Now());
    Adopt(set, material);
  };
}

Refresh FromSecret(const TlsOptions& options, const ServeContext& context) {
  const size_t slash = options.secret.find('/');
  if (slash == 0 || slash >= options.secret.size() - 1) throw InputError("--tls-secret takes NAMESPACE/NAME");
  const auto secret = std::make_shared<CertificateSecret>(
      context.credentials,
      CertificateSecretOptions{options.secret.substr(0, slash), options.secret.substr(slash + 1),
                               options.validating_webhook, options.mutating_webhook, options.Terms()});
  return [secret](TlsMaterial& material, const std::stop_token& stop) {
    try {
      secret->Sync(stop);
    } catch (const InputError&) {
      Adopt(secret->current(), material);
      throw;
    }
    Adopt(secret->current(), material);
  };
}

void Collect(const CertificateKeeper& keeper, std::vector<Sample>& samples) {
  samples.push_back({"plimsoll_certificate_healthy",
                     "0 while certificates cannot be reloaded, renewed or injected, or have expired.",
                     {},
                     keeper.healthy() ? 1.0 : 0.0});
  for (const auto& [certificate, until] : keeper.Expiries()) {
    samples.push_back({"plimsoll_certificate_expiry_timestamp_seconds",
                       "When each certificate in use expires.",
                       {{"certificate", certificate}},
                       static_cast<double>(until)});
  }
}

std::shared_ptr<void> Start(const TlsOptions& options, ServeContext& context) {
  Check(options, context);
  Refresh refresh;
  CertificateKeeper::Schedule schedule{.period = milliseconds(500)};
  if (!options.certificate.empty()) {
    refresh = FromFiles(options);
  } else {
    // Every replica must look several times during each step of a renewal, however short the lifetime.
    schedule.period = milliseconds(std::min<int64_t>(5000, options.Terms().lifetime * 1000 / 60));
    refresh = options.secret.empty() ? FromMemory(options) : FromSecret(options, context);
    if (!options.secret.empty()) schedule.patience = std::chrono::seconds(15);
  }
  const auto with_clients = [refresh, clients = Rereader(options.client_authority)](TlsMaterial& material,
                                                                                    const std::stop_token& stop) {
    material.client_authorities = clients();
    refresh(material, stop);
  };
  const auto keeper = std::make_shared<CertificateKeeper>(context.tls, with_clients, schedule);
  context.service.metrics().AddCollector([kept = keeper.get()](auto& samples) { Collect(*kept, samples); });
  return keeper;
}

}  // namespace

ServePart TlsPart() {
  const auto options = std::make_shared<TlsOptions>();
  return {
      {{"--tls-cert", "FILE", &options->certificate, "The server's certificate chain; with none, it makes its own"},
       {"--tls-key", "FILE", &options->key, "Its key"},
       {"--tls-ca", "FILE", &options->authority, "Its authority, whose expiry is then exported too"},
       {"--client-ca", "FILE", &options->client_authority, "Authorities whose clients may call the extender"},
       {"--tls-secret", "NAMESPACE/NAME", &options->secret, "Share self-made certificates through this Secret"},
       {"--tls-host", "NAME", &options->hosts, "A name or address for them to cover (default: loopback); repeatable"},
       {"--tls-days", "DAYS", &options->days, "Their lifetime; the authority's is ten times as long"},
       {"--validating-webhook", "NAME", &options->validating_webhook, "A configuration whose caBundle to keep current"},
       {"--mutating-webhook", "NAME", &options->mutating_webhook, "The same, for a mutating one"}},
      [options](ServeContext& context) { return Start(*options, context); }};
}

}  // namespace plimsoll
