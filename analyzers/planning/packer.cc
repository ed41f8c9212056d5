#include "analyzers/planning/packer.h"

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/planning/launcher.h"

namespace plimsoll::planning {
namespace {

// Looks from `first` on. Each search starts where the last ended and wraps around, since a pod that is placed in one
// zone can open another to the next.
void UseRoom(Layout& layout, Entry& entry, int first) {
  const int end = static_cast<int>(layout.hosts().size());
  for (int from = first; entry.left > 0; --entry.left) {
    int host = layout.FindRoom(entry.batch, from, end);
    if (host == kNone && layout.peers().Involves(entry.batch)) host = layout.FindRoom(entry.batch, first, from);
    if (host == kNone) return;
    layout.Put(entry.batch, host);
    from = host;
  }
}

// For a pod that no new node can take, because it must join its peers or the pool is near its limit.
void GrowPlannedNodes(Layout& layout, Entry& entry) {
  // A few nodes are enough to use up what is left of a limit.
  constexpr int kHostsToGrow = 16;
  const int end = static_cast<int>(layout.hosts().size());
  const int first = layout.peers().TiedToHost(entry.batch) ? 0 : end - kHostsToGrow;
  for (int host = std::max(first, layout.problem().AreaOf(0)); host < end; ++host) {
    for (; entry.left > 0; --entry.left) {
      const int offer = layout.CheapestWith(entry.batch, host);
      if (offer == kNone) break;
      layout.Resize(host, offer);
      layout.Put(entry.batch, host);
    }
  }
}

void LaunchNodes(Layout& layout, Queue& queue, Launcher& launcher, int32_t least_weight) {
  // Gaps in older nodes are small by now, and looking at them all would take quadratic time.
  constexpr int kRecentHosts = 1024;
  const Problem& problem = layout.problem();
  for (int seed = 0; seed < std::ssize(queue); ++seed) {
    Entry& entry = queue[seed];
    while (entry.left > 0) {
      const int recent = std::max(problem.AreaOf(0), static_cast<int>(layout.hosts().size()) - kRecentHosts);
      UseRoom(layout, entry, layout.peers().SpreadsOverSites(entry.batch) ? 0 : recent);
      if (entry.left == 0) break;
      std::vector<int> sites = layout.SitesInOrder();
      std::erase_if(sites, [&](int site) { return problem.WeightOf(site) < least_weight; });
      if (!launcher.Launch(seed, sites)) break;
    }
  }
}

// Zone spread lets a node take only a pod or two of each group at a time, which makes for many small nodes. Once every
// pod has its site, that site can be packed again with only the rules on hosts to mind.
void Repack(Layout& layout, const Queue& all, int site, const std::vector<int>& hosts) {
  const size_t mark = layout.steps().size();
  const double cost = layout.cost();
  std::map<int, int> pods;
  for (const int host : hosts) {
    for (const int batch : layout.hosts()[host].batches) ++pods[batch];
    layout.GiveUp(host);
  }
  Queue queue;
  for (const Entry& entry : all) {
    if (const auto found = pods.find(entry.batch); found != pods.end()) {
      queue.push_back({entry.batch, found->second, entry.worth});
    }
  }
  Launcher launcher(layout, queue, true);
  for (int seed = 0; seed < std::ssize(queue); ++seed) {
    while (queue[seed].left > 0) {
      if (!launcher.Launch(seed, {site})) return layout.UndoTo(mark);
    }
  }
  if (layout.cost() > cost) layout.UndoTo(mark);
}

void RepackSpreadPods(Layout& layout, const Queue& queue) {
  const Peers& peers = layout.peers();
  const int first = layout.problem().AreaOf(0);
  std::map<int, std::vector<int>> hosts_by_site;
  for (int host = first; host < std::ssize(layout.hosts()); ++host) {
    const Host& there = layout.hosts()[host];
    if (std::ranges::any_of(there.batches, [&](int batch) { return peers.SpreadsOverSites(batch); }) &&
        std::ranges::none_of(there.batches, [&](int batch) { return peers.TiedToHost(batch); })) {
      hosts_by_site[there.area - first].push_back(host);
    }
  }
  for (const auto& [site, hosts] : hosts_by_site) {
    if (hosts.size() > 1) Repack(layout, queue, site, hosts);
  }
}

}  // namespace

void UseRoom(Layout& layout, Queue& queue) {
  // A pod may be waiting for a peer that comes later in the queue.
  for (bool first_round = true;; first_round = false) {
    const size_t steps = layout.steps().size();
    for (Entry& entry : queue) {
      if (first_round || layout.peers().Involves(entry.batch)) UseRoom(layout, entry, 0);
    }
    if (layout.steps().size() == steps) return;
  }
}

void Pack(Layout& layout, Queue queue) {
  std::set<int32_t, std::greater<>> weights;
  for (const Site& site : layout.problem().sites) weights.insert(layout.problem().pools[site.pool].weight);
  Launcher launcher(layout, queue, false);
  size_t steps_before = 0;
  do {
    steps_before = layout.steps().size();
    UseRoom(layout, queue);
    for (const int32_t weight : weights) LaunchNodes(layout, queue, launcher, weight);
    for (Entry& entry : queue) {
      if (entry.left > 0) GrowPlannedNodes(layout, entry);
    }
  } while (layout.steps().size() != steps_before);
  RepackSpreadPods(layout, queue);
}

}  // namespace plimsoll::planning
