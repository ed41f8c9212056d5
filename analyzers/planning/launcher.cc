#include "analyzers/planning/launcher.h"

#include <algorithm>

namespace plimsoll::planning {
namespace {

// Work is counted in pods looked at. These keep it proportional to the number of pods, whatever the catalog's size.
constexpr int64_t kFirstCredit = 1'000'000;
constexpr int64_t kCreditPerPod = 600;
constexpr size_t kShortlist = 8;
constexpr size_t kSampleNext = 32;
constexpr size_t kSampleRest = 96;

constexpr double kBetter = 1 + 1e-9;

enum PodKind : uint8_t { kDevices, kCpuHeavy, kMemoryHeavy };

// Whether `amounts` holds more CPU for its memory than `room` does.
bool LeansToCpu(const Resources& amounts, const Resources& room) {
  return static_cast<double>(amounts.cpu) * static_cast<double>(room.memory) >
         static_cast<double>(amounts.memory) * static_cast<double>(room.cpu);
}

}  // namespace

Launcher::Launcher(Layout& layout, Queue& queue, bool hosts_only)
    : layout_(layout),
      problem_(layout.problem()),
      queue_(queue),
      hosts_only_(hosts_only),
      users_(problem_.sites.size()),
      shortlists_(problem_.profiles.size()),
      tried_(problem_.twins),
      credit_(kFirstCredit) {}

// The next few entries that may use the site, and an even sample of the rest, so that there are small pods for gaps.
void Launcher::Sample(int seed, int site) {
  Users& users = users_[site];
  std::vector<int>& positions = users.positions;
  if (!std::exchange(users.listed, true)) {
    for (int i = 0; i < std::ssize(queue_); ++i) {
      if (problem_.ProfileOf(queue_[i].batch).may_use[problem_.AreaOf(site)]) positions.push_back(i);
    }
  }
  if (users.spent_seen > positions.size()) {
    std::erase_if(positions, [&](int i) { return queue_[i].left == 0; });
    users.spent_seen = 0;
  }
  sample_.clear();
  size_t at = std::ranges::lower_bound(positions, seed) - positions.begin();
  const size_t stride = (positions.size() - at) / kSampleRest + 1;
  while (at < positions.size()) {
    const bool spent = queue_[positions[at]].left == 0;
    if (!spent) sample_.push_back(positions[at]);
    users.spent_seen += spent ? 1 : 0;
    at += spent || sample_.size() < kSampleNext ? 1 : stride;
  }
}

// Pods with devices go first. After them, each pod is the largest that leans the way of the room that is left.
void Launcher::Fill(int seed, int offer) {
  const Offer& node = problem_.offers[offer];
  const Spot spot = layout_.NextSpot(node.site);
  Peers& peers = layout_.peers();
  Resources free = node.room;
  double worth = 0;
  trial_.offer = offer;
  trial_.taken.clear();
  const auto take = [&](int position) {
    Entry& entry = queue_[position];
    --entry.left;
    free -= problem_.Need(entry.batch);
    worth += entry.worth;
    if (peers.Involves(entry.batch)) peers.Count(entry.batch, spot, 1);
    trial_.taken.push_back(position);
  };
  const auto can_take = [&](int position) {
    const int batch = queue_[position].batch;
    return queue_[position].left > 0 && Fits(problem_.Need(batch), free) &&
           (!peers.Involves(batch) || peers.Allows(batch, spot, hosts_only_)) &&
           problem_.WithinCaps(batch, *node.shape);
  };
  peers.CountNode(spot.area, 1);
  take(seed);

  for (std::vector<int>& kind : kinds_) kind.clear();
  for (auto position = sample_.rbegin(); position != sample_.rend(); ++position) {
    const int batch = queue_[*position].batch;
    const Resources& need = problem_.Need(batch);
    if (need.cpu > free.cpu || need.memory > free.memory || !problem_.ProfileOf(batch).offers[offer]) continue;
    const PodKind lean = LeansToCpu(need, node.room) ? kCpuHeavy : kMemoryHeavy;
    kinds_[need.others.empty() ? lean : kDevices].push_back(*position);
  }
  const auto take_one = [&](PodKind kind) {
    std::vector<int>& positions = kinds_[kind];
    while (!positions.empty() && !can_take(positions.back())) positions.pop_back();
    if (!positions.empty()) take(positions.back());
    return !positions.empty();
  };
  for (bool more = true; more;) {
    const bool cpu = LeansToCpu(free, node.room);
    more = take_one(kDevices) || take_one(cpu ? kCpuHeavy : kMemoryHeavy) || take_one(cpu ? kMemoryHeavy : kCpuHeavy);
  }

  for (const int position : trial_.taken) {
    ++queue_[position].left;
    if (peers.Involves(queue_[position].batch)) peers.Count(queue_[position].batch, spot, -1);
  }
  peers.CountNode(spot.area, -1);
  trial_.yield = worth / node.cost;
  credit_ -= std::ssize(sample_) + 4 * std::ssize(trial_.taken);
}

// Short of `all`, tries the cheapest offer that holds the seed, and the shortlist.
void Launcher::TryOffers(int seed, int site, bool all) {
  const int batch = queue_[seed].batch;
  const std::vector<int>& shortlist = shortlists_[problem_.batches[batch].profile];
  bool sampled = false;
  bool cheapest = true;
  for (int offer = problem_.sites[site].first_offer; offer < problem_.sites[site].end_offer; ++offer) {
    const int twin = problem_.offers[offer].twin;
    if (!cheapest && tried_[twin] == launches_) continue;
    if (!all && !cheapest && std::ranges::find(shortlist, twin) == shortlist.end()) continue;
    if (!layout_.CanLaunch(batch, offer)) continue;
    cheapest = false;
    if (std::exchange(tried_[twin], launches_) == launches_) continue;
    if (!std::exchange(sampled, true)) Sample(seed, site);
    Fill(seed, offer);
    yields_.emplace_back(-trial_.yield, twin);
    if (best_.offer == kNone || trial_.yield > best_.yield * kBetter) std::swap(best_, trial_);
  }
}

bool Launcher::Launch(int seed, const std::vector<int>& sites) {
  const int batch = queue_[seed].batch;
  std::vector<int>& shortlist = shortlists_[problem_.batches[batch].profile];
  const bool all = credit_ > 0 || shortlist.empty();
  ++launches_;
  best_.offer = kNone;
  yields_.clear();
  const int64_t credit = credit_;
  for (const int site : sites) {
    if (best_.offer != kNone && problem_.WeightOf(site) < problem_.WeightOf(problem_.offers[best_.offer].site)) break;
    if (!problem_.ProfileOf(batch).may_use[problem_.AreaOf(site)]) continue;
    if (layout_.peers().Allows(batch, layout_.NextSpot(site), hosts_only_)) TryOffers(seed, site, all);
  }
  if (best_.offer == kNone) return false;

  if (all) {
    std::ranges::sort(yields_);
    shortlist.clear();
    for (size_t i = 0; i < std::min(kShortlist, yields_.size()); ++i) shortlist.push_back(yields_[i].second);
  } else {
    credit_ = credit;
  }
  credit_ += kCreditPerPod * std::ssize(best_.taken);
  const int host = layout_.Open(best_.offer);
  for (const int position : best_.taken) {
    --queue_[position].left;
    layout_.Put(queue_[position].batch, host);
  }
  layout_.Shrink(host);
  return true;
}

}  // namespace plimsoll::planning
