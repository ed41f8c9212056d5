#include "analyzers/planning/search.h"

#include <algorithm>
#include <climits>
#include <map>
#include <random>

#include "analyzers/planning/packer.h"

namespace plimsoll::planning {
namespace {

constexpr int kMostPackings = 32;
constexpr int kPodsInAllPackings = 1000;
constexpr int kMostPodsToBranch = 24;
constexpr int kMostBranches = 200'000;
constexpr int kMostLiveHostsToBranch = 4;

// No part of it falls as more pods are decided, so a partial plan's score is a bound.
struct Score {
  std::vector<int> unplaced;  // By priority, highest first.
  int on_lighter_pools = 0;
  double cost = 0;

  bool Beats(const Score& other) const {
    if (unplaced != other.unplaced) return unplaced < other.unplaced;
    if (on_lighter_pools != other.on_lighter_pools) return on_lighter_pools < other.on_lighter_pools;
    return cost < other.cost - std::max(1e-7, other.cost * 1e-12);
  }
};

class Searcher {
 public:
  explicit Searcher(Layout& layout) : layout_(layout), problem_(layout.problem()), queue_(WaitingQueue(problem_)) {
    for (const Entry& entry : queue_) {
      levels_.try_emplace(PriorityOf(entry.batch), levels_.size());
      pods_.insert(pods_.end(), entry.left, entry.batch);
    }
    heaviest_.resize(problem_.profiles.size(), INT32_MIN);
    for (size_t profile = 0; profile < heaviest_.size(); ++profile) {
      for (int site = 0; site < std::ssize(problem_.sites); ++site) {
        if (!problem_.profiles[profile].may_use[problem_.AreaOf(site)]) continue;
        heaviest_[profile] = std::max(heaviest_[profile], problem_.WeightOf(site));
      }
    }
  }

  void Run() {
    if (pods_.empty()) return;
    Pack(layout_, queue_);
    const int packings = std::min(kPodsInAllPackings / static_cast<int>(pods_.size()), kMostPackings);
    if (packings < 2) return;
    best_ = ScoreOfLayout();
    best_steps_ = layout_.steps();
    std::minstd_rand random;
    for (int i = 1; i < packings; ++i) {
      layout_.UndoTo(0);
      Queue shaken = queue_;
      for (Entry& entry : shaken) entry.worth *= 1 + static_cast<double>(random() % 1000) / 1000 * i / packings;
      Sort(problem_, shaken);
      Pack(layout_, shaken);
      KeepIfBetter(ScoreOfLayout());
    }
    layout_.UndoTo(0);
    partial_.unplaced.resize(levels_.size());
    if (std::ssize(pods_) <= kMostPodsToBranch) Branch(0);
    for (const Layout::Step& step : best_steps_) layout_.Do(step);
  }

 private:
  int32_t PriorityOf(int batch) const { return problem_.batches[batch].sample().spec->priority; }

  int OnLighterPool(int batch, int host) const {
    if (layout_.IsLive(host)) return 0;
    const int site = layout_.hosts()[host].area - problem_.AreaOf(0);
    return problem_.WeightOf(site) < heaviest_[problem_.batches[batch].profile] ? 1 : 0;
  }

  Score ScoreOfLayout() const {
    Score score{.unplaced = std::vector<int>(levels_.size()), .cost = layout_.cost()};
    for (const int batch : pods_) ++score.unplaced[levels_.at(PriorityOf(batch))];
    for (int host = 0; host < std::ssize(layout_.hosts()); ++host) {
      for (const int batch : layout_.hosts()[host].batches) {
        --score.unplaced[levels_.at(PriorityOf(batch))];
        score.on_lighter_pools += OnLighterPool(batch, host);
      }
    }
    return score;
  }

  void KeepIfBetter(const Score& score) {
    if (!score.Beats(best_)) return;
    best_ = score;
    best_steps_ = layout_.steps();
  }

  // Tries each place for the pod at `next`. A planned node is always the cheapest that holds its pods so far.
  void Branch(size_t next) {
    partial_.cost = layout_.cost();
    if (++branches_ > kMostBranches || !partial_.Beats(best_)) return;
    if (next == pods_.size()) return KeepIfBetter(partial_);
    const int batch = pods_[next];
    const size_t mark = layout_.steps().size();
    const auto try_host = [&](int host) {
      const int lighter = OnLighterPool(batch, host);
      layout_.Put(batch, host);
      partial_.on_lighter_pools += lighter;
      Branch(next + 1);
      partial_.on_lighter_pools -= lighter;
      layout_.UndoTo(mark);
    };
    const int live = problem_.AreaOf(0);
    for (int tries = 0, host = kNone; tries < kMostLiveHostsToBranch; ++tries) {
      host = layout_.FindRoom(batch, host + 1, live);
      if (host == kNone) break;
      try_host(host);
    }
    for (int host = live; host < std::ssize(layout_.hosts()); ++host) {
      const int offer = layout_.CheapestWith(batch, host);
      if (offer == kNone) continue;
      layout_.Resize(host, offer);
      try_host(host);
    }
    for (const int site : layout_.SitesInOrder()) {
      if (const int offer = layout_.CheapestAt(batch, site); offer != kNone) try_host(layout_.Open(offer));
    }
    const int level = levels_.at(PriorityOf(batch));
    ++partial_.unplaced[level];
    Branch(next + 1);
    --partial_.unplaced[level];
  }

  Layout& layout_;
  const Problem& problem_;
  Queue queue_;
  std::vector<int> pods_;          // The batch of each, in the queue's order.
  std::map<int32_t, int> levels_;  // Numbers the priorities.
  std::vector<int32_t> heaviest_;  // By profile: the weight of the heaviest pool that it may use.
  Score best_;
  std::vector<Layout::Step> best_steps_;
  Score partial_;
  int branches_ = 0;
};

}  // namespace

void Search(Layout& layout) { Searcher(layout).Run(); }

}  // namespace plimsoll::planning
