#include "cli/serve.h"

#include <malloc.h>

#include <algorithm>
#include <csignal>
#include <optional>
#include <thread>

#include "kube/log.h"
#include "kube/watcher.h"
#include "model/error.h"

namespace plimsoll {
namespace {

struct ServeOptions {
  Inputs inputs;
  std::string listen = ":8443";
  std::string ops_listen = ":8080";
  // One core is left for the watches: a loop that has to share one is what makes the slowest replies slow.
  int64_t threads = std::clamp<int64_t>(std::thread::hardware_concurrency(), 2, 5) - 1;
  double poll_seconds = 15;
  double shutdown_delay = 0;
  std::vector<ServePart> parts = {TlsPart(), PolicyReloadPart(), AnalysisMetricsPart(), PagePart(), OvercommitPart()};
};

sigset_t StopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

std::chrono::milliseconds Milliseconds(double seconds) {
  return std::chrono::milliseconds(static_cast<int64_t>(seconds * 1000));
}

int Serve(const ServeOptions& options) {
  if (options.threads < 1 || options.threads > 64) throw InputError("--threads must be from 1 to 64");
  if (!(options.poll_seconds >= 0.1 && options.poll_seconds <= 3600)) {
    throw InputError("--poll-seconds must be from 0.1 to 3600");
  }
  // Each watch has a thread, and each further arena would keep its own high-water mark.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 256 << 10);
  BlockStopSignals();

  const Inputs& inputs = options.inputs;
  Cache cache(inputs.LoadPolicy(), inputs.LoadCatalogs(), inputs.IsLive());
  if (!inputs.IsLive()) {
    cache.EditQuietly([&](Store& store) { inputs.Fill(store, {}); });
    cache.PublishNow();
    malloc_trim(0);
  }
  Service service(cache);
  TlsIdentity tls;
  ServeContext context{inputs,
                       options.listen,
                       inputs.IsLive() ? inputs.Connect() : nullptr,
                       cache,
                       service,
                       tls,
                       {Kind::kDeployment, Kind::kStatefulSet, Kind::kJob, Kind::kCronJob, Kind::kNodeClaim,
                        Kind::kEvent, Kind::kService, Kind::kNodeMetrics}};
  std::vector<std::shared_ptr<void>> running;
  running.reserve(options.parts.size());
  for (const ServePart& part : options.parts) running.push_back(part.start(context));

  std::optional<Watcher> watcher;
  if (context.credentials) {
    watcher.emplace(context.credentials, cache,
                    WatchOptions{KindsWith(context.extra_kinds), Milliseconds(options.poll_seconds),
                                 [&](const Pod& pod) { service.NotePod(pod); }});
  }
  const HttpServer ops({.address = options.ops_listen, .limits = {.body = 4096, .connections = 128}},
                       [&](const HttpRequest& request) { return service.HandleOps(request); });
  HttpServer https({.address = options.listen,
                    .tls = &tls,
                    .threads = static_cast<int>(options.threads),
                    .on_refusal = [&](int status) { service.metrics().CountRequest(Route::kOther, status, 0); }},
                   [&](const HttpRequest& request) { return service.Handle(request); });
  service.SetServing(true);
  Log(Level::kInfo, "serving",
      {{"listen", https.address()}, {"opsListen", ops.address()}, {"version", PLIMSOLL_VERSION}});

  WaitForStopSignal();
  Log(Level::kInfo, "stopping");
  service.SetServing(false);
  https.Drain();
  std::this_thread::sleep_for(Milliseconds(options.shutdown_delay));
  return kExitClean;
}

}  // namespace

void BlockStopSignals() {
  const sigset_t signals = StopSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void WaitForStopSignal() {
  const sigset_t signals = StopSignals();
  int received = 0;
  sigwait(&signals, &received);
}

Command ServeCommand() {
  const auto options = std::make_shared<ServeOptions>();
  Flags flags =
      Flags{{"--listen", "HOST:PORT", &options->listen, "HTTPS: /validate, /mutate, /filter, /prioritize, /preempt"},
            {"--ops-listen", "HOST:PORT", &options->ops_listen, "HTTP: /healthz, /readyz, /metrics"},
            {"--threads", "N", &options->threads, "Threads that answer HTTPS requests"},
            {"--poll-seconds", "SECONDS", &options->poll_seconds, "How often to read what cannot be watched"},
            {"--shutdown-delay", "SECONDS", &options->shutdown_delay, "How long to go on answering after SIGTERM"}} +
      options->inputs.Describe();
  for (const ServePart& part : options->parts) flags = flags + part.flags;
  return {"serve", "Run the admission webhook and the scheduler extender", std::move(flags),
          [options] { return Serve(*options); }};
}

}  // namespace plimsoll
