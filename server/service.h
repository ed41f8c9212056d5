#pragma once

#include <atomic>

#include "extender/protocol.h"
#include "kube/cache.h"
#include "server/audit.h"
#include "server/http.h"
#include "server/metrics.h"

namespace plimsoll {

// The routes of `plimsoll serve`. Each request reads one snapshot and makes no network call. Thread-safe.
class Service {
 public:
  explicit Service(const Cache& cache);

  HttpResponse Handle(const HttpRequest& request);     // /validate, /mutate, /filter, /prioritize, /preempt
  HttpResponse HandleOps(const HttpRequest& request);  // /healthz, /readyz, /metrics

  void NotePod(const Pod& pod);  // For the false-denial counter.
  void SetServing(bool serving) { serving_ = serving; }

  Metrics& metrics() { return metrics_; }
  const Audit& audit() const { return audit_; }

 private:
  HttpResponse Dispatch(Route route, const HttpRequest& request);
  HttpResponse Finish(ReviewResult result, UnixSeconds now);

  const Cache& cache_;
  Extender extender_;
  Metrics metrics_;
  Audit audit_;
  std::atomic<bool> serving_ = false;
};

}  // namespace plimsoll
