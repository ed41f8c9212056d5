// A plan in the making. Every change can be undone, which is how the searches try things.
#pragma once

#include <vector>

#include "analyzers/planning/peers.h"
#include "analyzers/planning/problem.h"

namespace plimsoll::planning {

inline constexpr int kNone = -1;

// The live nodes in the problem's order, then the planned ones.
struct Host {
  int area = 0;
  int offer = kNone;    // Planned nodes only; kNone again once one is given up.
  bool closed = false;  // It takes no more pods.
  Resources free;
  std::vector<int> batches;  // One entry for each pod that the plan puts there.
};

class Layout {
 public:
  struct Step {
    enum class Kind : uint8_t { kOpen, kResize, kPut, kTake, kEvict, kClose };
    Kind kind;
    int host;
    int batch = kNone;
    int offer = kNone;  // kOpen and kResize: the new one.
    int earlier_offer = kNone;
  };

  explicit Layout(const Problem& reduced);

  const Problem& problem() const { return problem_; }
  const std::vector<Host>& hosts() const { return hosts_; }
  const std::vector<Step>& steps() const { return steps_; }
  Peers& peers() { return peers_; }
  const Peers& peers() const { return peers_; }
  double cost() const { return cost_; }
  const std::vector<int64_t>& Headroom(int pool) const { return headroom_[pool]; }
  bool IsLive(int host) const { return host < problem_.AreaOf(0); }
  Spot NextSpot(int site) const { return {static_cast<int>(hosts_.size()), problem_.AreaOf(site)}; }

  bool Accepts(int batch, int host) const;  // One more pod, as the host stands.

  // The first host in [from, to) that accepts the pod, or kNone.
  int FindRoom(int batch, int from, int to);

  // Whether the offer is open to the pod, holds it and is within its pool's limits. Peers are not considered.
  bool CanLaunch(int batch, int offer) const;

  // The cheapest offer that holds one pod alone at a site, or one more on a planned host; kNone if there is none.
  int CheapestAt(int batch, int site) const;
  int CheapestWith(int batch, int host) const;

  // Heavier pools first, and then the zones that have the fewest planned nodes.
  std::vector<int> SitesInOrder() const;

  int Open(int offer);
  void Resize(int host, int offer) { Do({Step::Kind::kResize, host, kNone, offer, hosts_[host].offer}); }
  void Put(int batch, int host) { Do({Step::Kind::kPut, host, batch}); }
  void Shrink(int host);  // To the cheapest offer that holds a planned host's pods.
  void GiveUp(int host);  // Takes a planned host's pods off it, and the host out of the plan.
  void Close(int host) { Do({Step::Kind::kClose, host}); }
  void Evict(int batch, int host) { Do({Step::Kind::kEvict, host, batch}); }  // A running pod, from a closed host.

  void Do(const Step& step);
  void UndoTo(size_t steps);

 private:
  // At least the most that any of kBlock neighbouring hosts has free, so that full ones are passed over together.
  struct Block {
    Resources ceiling;
    bool loose = true;
  };
  static constexpr int kBlock = 32;

  bool WithinLimits(int offer, int instead_of) const;
  int CheapestFor(int host, const Resources& need, int extra_batch) const;
  void SetOffer(int host, int offer);
  void Move(int batch, int host, int change);
  void Touch(int host, bool gained);

  const Problem& problem_;
  Peers peers_;
  std::vector<Host> hosts_;
  std::vector<Block> blocks_;
  std::vector<std::vector<int64_t>> headroom_;  // By pool.
  std::vector<int> nodes_in_zone_;
  std::vector<Step> steps_;
  double cost_ = 0;
};

}  // namespace plimsoll::planning
