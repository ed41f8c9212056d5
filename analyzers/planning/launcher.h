// Chooses one new node at a time: for the dearest pod left, it fills each offer with other waiting pods on trial, and
// launches the one that holds the most worth for its cost.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analyzers/planning/layout.h"
#include "analyzers/planning/queue.h"

namespace plimsoll::planning {

class Launcher {
 public:
  // With `hosts_only`, the pods' places in wider topology domains are settled already (see Peers::Allows).
  Launcher(Layout& layout, Queue& queue, bool hosts_only);

  // Launches a node for the entry at `seed` and others after it, at one of `sites`, which come heaviest pool first.
  // Returns false if none can be launched.
  bool Launch(int seed, const std::vector<int>& sites);

 private:
  struct Trial {
    int offer = kNone;
    double yield = 0;        // Worth for each unit of cost.
    std::vector<int> taken;  // Positions in the queue, one for each pod.
  };

  // The queue's entries that may use one site.
  struct Users {
    std::vector<int> positions;
    bool listed = false;
    size_t spent_seen = 0;  // Entries found empty since the list was last swept.
  };

  void Sample(int seed, int site);
  void Fill(int seed, int offer);
  void TryOffers(int seed, int site, bool all);

  Layout& layout_;
  const Problem& problem_;
  Queue& queue_;
  bool hosts_only_;
  std::vector<Users> users_;                  // By site.
  std::vector<std::vector<int>> shortlists_;  // By profile: the twins that did best when all were last tried.
  std::vector<int> tried_;                    // By twin: the launch in which it was last tried.
  int launches_ = 0;
  int64_t credit_;  // The work that may still go into trying every offer.

  // Scratch space.
  std::vector<int> sample_;
  std::array<std::vector<int>, 3> kinds_;
  std::vector<std::pair<double, int>> yields_;
  Trial trial_;
  Trial best_;
};

}  // namespace plimsoll::planning
