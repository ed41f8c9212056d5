// The findings of `plimsoll analyze` as metrics. A thread of their own works them out; a scrape only copies them.
#include <algorithm>
#include <chrono>

#include "cli/serve.h"
#include "kube/clock.h"
#include "kube/log.h"
#include "model/error.h"
#include "server/analysis_metrics.h"

namespace plimsoll {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int kRestPerWork = 100;    // However large the cluster, analysis takes at most 1% of a core.
constexpr Seconds kLongestRest(60);  // Some findings change with time alone.

class Analyst {
 public:
  Analyst(const Cache& cache, Seconds shortest_rest) : cache_(cache), shortest_rest_(shortest_rest) {}

  void Collect(std::vector<Sample>& samples) const {
    const std::lock_guard lock(mutex_);
    samples.insert(samples.end(), samples_.begin(), samples_.end());
  }

 private:
  bool IsDue(const std::shared_ptr<const Snapshot>& snapshot) const {
    // Before the first list there is nothing to say, and zero findings would read as good news.
    if (std::ranges::count(snapshot->sources, Source::kLoading) > 0) return false;
    if (snapshot->watched && snapshot->SourceOf(Kind::kNode) == Source::kUnread) return false;
    if (!finished_) return true;
    const Seconds rested = Clock::now() - *finished_;
    return rested >= std::max(shortest_rest_, kRestPerWork * took_) &&
           (snapshot != analysed_.lock() || rested >= kLongestRest);
  }

  void Tick() {
    const std::shared_ptr<const Snapshot> snapshot = cache_.Current();
    if (!IsDue(snapshot)) return;
    const Clock::time_point start = Clock::now();
    try {
      std::vector<Sample> samples = AnalysisSamples(*snapshot, Now());
      samples.push_back({"plimsoll_analysis_duration_seconds",
                         "How long the last analysis took.",
                         {},
                         Seconds(Clock::now() - start).count()});
      const std::lock_guard lock(mutex_);
      samples_.swap(samples);
    } catch (const std::exception& error) {
      Log(Level::kError, "analysis failed; its last metrics stay", {{"error", error.what()}});
    }
    analysed_ = snapshot;
    finished_ = Clock::now();
    took_ = *finished_ - start;
  }

  const Cache& cache_;
  const Seconds shortest_rest_;
  std::weak_ptr<const Snapshot> analysed_;
  std::optional<Clock::time_point> finished_;
  Seconds took_{};
  mutable std::mutex mutex_;
  std::vector<Sample> samples_;
  std::jthread thread_ = Every(std::chrono::milliseconds(200), [this] { Tick(); });
};

}  // namespace

ServePart AnalysisMetricsPart() {
  const auto seconds = std::make_shared<double>(5);
  const auto start = [seconds](ServeContext& context) -> std::shared_ptr<void> {
    if (!(*seconds >= 0 && *seconds <= 86'400)) throw InputError("--analysis-seconds must be from 0 to 86400");
    if (*seconds == 0) return nullptr;
    const auto analyst = std::make_shared<Analyst>(context.cache, Seconds(*seconds));
    context.service.metrics().AddCollector(
        [state = analyst.get()](std::vector<Sample>& samples) { state->Collect(samples); });
    return analyst;
  };
  return {
      {{"--analysis-seconds", "SECONDS", seconds.get(), "The least time between analyses for /metrics; 0 runs none"}},
      start};
}

}  // namespace plimsoll
