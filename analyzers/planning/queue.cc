#include "analyzers/planning/queue.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace plimsoll::planning {
namespace {

// The share of `room` that `need` takes, by its scarcest resource.
double Share(const Resources& need, const Resources& room) {
  const auto share = [](int64_t part, int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
  };
  double most = std::max({share(need.cpu, room.cpu), share(need.memory, room.memory), share(need.disk, room.disk),
                          share(need.pods, room.pods)});
  for (const auto& [name, amount] : need.others) most = std::max(most, share(amount, room.Get(name)));
  return most;
}

std::vector<const Offer*> DistinctOffers(const Problem& problem, const Profile& profile) {
  std::vector<const Offer*> offers;
  std::vector<bool> seen(problem.twins);
  for (size_t i = 0; i < problem.offers.size(); ++i) {
    if (!profile.offers[i] || seen[problem.offers[i].twin]) continue;
    seen[problem.offers[i].twin] = true;
    offers.push_back(&problem.offers[i]);
  }
  return offers;
}

}  // namespace

Queue WaitingQueue(const Problem& problem) {
  // A pod that nothing can be launched for has first call on the room that exists, larger pods first.
  constexpr double kPriceless = 1e12;
  std::vector<std::vector<const Offer*>> offers(problem.profiles.size());
  Queue queue;
  for (int batch = 0; batch < problem.waiting_batches; ++batch) {
    const Resources& need = problem.Need(batch);
    std::vector<const Offer*>& open = offers[problem.batches[batch].profile];
    if (open.empty()) open = DistinctOffers(problem, problem.ProfileOf(batch));
    double worth = kPriceless * (1 + SizeScore(need));
    for (const Offer* offer : open) {
      if (Fits(need, offer->room)) worth = std::min(worth, offer->cost * Share(need, offer->room));
    }
    queue.push_back({batch, static_cast<int>(problem.batches[batch].pods.size()), worth});
  }
  Sort(problem, queue);
  return queue;
}

void Sort(const Problem& problem, Queue& queue) {
  std::ranges::sort(queue, std::greater(), [&](const Entry& entry) {
    return std::tuple(problem.batches[entry.batch].sample().spec->priority, entry.worth, -entry.batch);
  });
}

}  // namespace plimsoll::planning
