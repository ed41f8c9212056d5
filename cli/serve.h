// `plimsoll serve` is a core (cache, routes, listeners) and a list of parts, each with its own flags and file.
#pragma once

#include <functional>
#include <memory>

#include "certs/identity.h"
#include "cli/inputs.h"
#include "kube/cache.h"
#include "server/service.h"

namespace plimsoll {

struct ServeContext {
  const Inputs& inputs;
  const std::string& listen;                 // The HTTPS address, as given.
  std::shared_ptr<Credentials> credentials;  // Null when the cluster comes from files.
  Cache& cache;
  Service& service;
  TlsIdentity& tls;
  std::vector<Kind> extra_kinds;  // A part adds the kinds that it needs watched.
};

struct ServePart {
  Flags flags;

  // Called before the watches and the HTTPS listener start. What it returns is released at shutdown, after the last
  // request and scrape. An InputError stops the service from starting.
  std::function<std::shared_ptr<void>(ServeContext&)> start;
};

ServePart TlsPart();              // cli/serve_tls.cc
ServePart PolicyReloadPart();     // cli/serve_policy.cc
ServePart AnalysisMetricsPart();  // cli/serve_analysis.cc
ServePart PagePart();             // cli/serve_page.cc
ServePart OvercommitPart();       // cli/serve_overcommit.cc

// Call the first before starting any thread. The second returns on SIGINT or SIGTERM.
void BlockStopSignals();
void WaitForStopSignal();

}  // namespace plimsoll
