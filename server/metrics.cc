#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <mutex>

#include "webhook/change_impact.h"
#include "webhook/rule.h"

namespace plimsoll {
namespace {

using prometheus::Counter;

constexpr std::array<std::string_view, 6> kRouteNames = {"validate",   "mutate",  "filter",
                                                         "prioritize", "preempt", "other"};

prometheus::Family<Counter>& Counters(prometheus::Registry& registry, const std::string& name,
                                      const std::string& help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

}  // namespace

std::string_view Name(Route route) { return kRouteNames.at(static_cast<size_t>(route)); }

// Series on the hot path are looked up once, here.
struct Metrics::Series {
  prometheus::Registry registry;
  prometheus::Family<Counter>& requests =
      Counters(registry, "plimsoll_requests_total", "Requests by route and HTTP status.");
  std::array<Counter*, kRouteNames.size()> answered{};
  std::array<prometheus::Histogram*, kRouteNames.size()> durations{};
  std::array<std::array<Counter*, 2>, 4> reviews{};              // By verdict, then by whether it was allowed.
  std::map<std::string_view, std::array<Counter*, 4>> findings;  // By rule, then by action.
  Counter& mutations = Counters(registry, "plimsoll_mutations_total", "Pods that were patched.").Add({});
  Counter& internal_errors =
      Counters(registry, "plimsoll_internal_errors_total", "Reviews that were allowed because Plimsoll failed.")
          .Add({});
  Counter& false_denials = Counters(registry, "plimsoll_false_denials_total",
                                    "Pods that were judged never to fit, were admitted, and then got a node.")
                               .Add({});

  std::mutex mutex;
  std::vector<Collector> collectors;
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {
  Series& series = *series_;
  auto& durations = prometheus::BuildHistogram()
                        .Name("plimsoll_request_duration_seconds")
                        .Help("Time to work out a reply.")
                        .Register(series.registry);
  const std::vector<double> buckets = {25e-6, 100e-6, 250e-6, 1e-3, 2.5e-3, 0.01, 0.05, 0.25, 1};
  for (size_t i = 0; i < kRouteNames.size(); ++i) {
    const std::string route(kRouteNames[i]);
    series.answered[i] = &series.requests.Add({{"route", route}, {"code", "200"}});
    series.durations[i] = &durations.Add({{"route", route}}, buckets);
  }
  auto& reviews = Counters(series.registry, "plimsoll_reviews_total", "Workloads judged, by verdict and outcome.");
  for (size_t i = 0; i < series.reviews.size(); ++i) {
    const std::string verdict(Name(static_cast<Verdict>(i)));
    series.reviews[i] = {&reviews.Add({{"verdict", verdict}, {"allowed", "false"}}),
                         &reviews.Add({{"verdict", verdict}, {"allowed", "true"}})};
  }
  auto& findings = Counters(series.registry, "plimsoll_findings_total", "Findings by rule and action.");
  const auto add_rule = [&](std::string_view id) {
    for (const Action action : {Action::kAudit, Action::kWarn, Action::kEnforce}) {
      series.findings[id][static_cast<size_t>(action)] =
          &findings.Add({{"rule", std::string(id)}, {"action", std::string(Name(action))}});
    }
  };
  for (const Rule& rule : AllRules()) add_rule(rule.id);
  add_rule(kChangeImpactRule);
}

Metrics::~Metrics() = default;

void Metrics::CountRequest(Route route, int status, double seconds) {
  const auto index = static_cast<size_t>(route);
  if (status != 200) {
    series_->requests.Add({{"route", std::string(Name(route))}, {"code", std::to_string(status)}}).Increment();
    return;
  }
  series_->answered[index]->Increment();
  series_->durations[index]->Observe(seconds);
}

void Metrics::CountReview(const ReviewResult& result) {
  if (result.patched) series_->mutations.Increment();
  if (!result.decision) return;
  const Decision& decision = *result.decision;
  if (result.judged_workload) {
    series_->reviews[static_cast<size_t>(decision.verdict)][decision.Allowed() ? 1 : 0]->Increment();
  }
  for (const Finding& finding : decision.findings) {
    series_->findings.at(finding.rule)[static_cast<size_t>(finding.action)]->Increment();
  }
}

void Metrics::CountInternalError() { series_->internal_errors.Increment(); }
void Metrics::CountFalseDenial() { series_->false_denials.Increment(); }

void Metrics::AddCollector(Collector collector) {
  const std::lock_guard lock(series_->mutex);
  series_->collectors.push_back(std::move(collector));
}

std::string Metrics::Render() const {
  std::vector<Sample> samples;
  {
    const std::lock_guard lock(series_->mutex);
    for (const Collector& collect : series_->collectors) collect(samples);
  }
  prometheus::Registry scraped;
  for (const Sample& each : samples) {
    if (each.name.ends_with("_total")) {
      Counters(scraped, each.name, each.help).Add(each.labels).Increment(each.value);
    } else {
      prometheus::BuildGauge().Name(each.name).Help(each.help).Register(scraped).Add(each.labels).Set(each.value);
    }
  }
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(series_->registry.Collect()) + serializer.Serialize(scraped.Collect());
}

}  // namespace plimsoll
