#include "analyzers/planning/sites.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analyzers/headroom.h"
#include "analyzers/planning/plan.h"
#include "analyzers/planning/variants.h"
#include "catalog/rank.h"
#include "cluster/demand.h"

namespace plimsoll::planning {
namespace {

LaunchPool Describe(const Snapshot& snapshot, const ShapeGroup& group) {
  LaunchPool pool{.group = &group};
  for (const auto& [limit, left] : LimitsLeft(snapshot, group.pool())) {
    pool.limited.push_back(limit);
    pool.headroom.push_back(left);
  }
  if (group.pool().source == Pool::Source::kDeclared) return pool;
  const NodePool& node_pool = *snapshot.node_pools.Find(group.pool().name);
  pool.weight = node_pool.weight;
  if (node_pool.replicas) pool.closed = "is static";
  if (!node_pool.ready) pool.closed = "is not ready";
  return pool;
}

double CostOf(const Shape& shape) {
  // Size alone would put a small GPU machine before a large plain one.
  constexpr double kSizeOfAccelerator = 100;
  constexpr double kAboveAnyPrice = 10'000;
  if (shape.price > 0) return shape.price;
  const double accelerators = kSizeOfAccelerator * static_cast<double>(shape.machine->accelerator.count);
  return kAboveAnyPrice * (SizeScore(shape.machine->capacity) + accelerators);
}

bool AtMost(const std::vector<int64_t>& a, const std::vector<int64_t>& b) {
  return std::ranges::equal(a, b, std::less_equal());
}

// The value that a new node has for a label, which may be kUnforeseenValue; empty if it has none.
std::optional<std::string_view> LabelValue(const Shape& shape, const std::string& key) {
  if (const auto own = shape.machine->labels.Find(key)) return own;
  const ValueSet* values = shape.pool->labels.Find(key);
  if (values == nullptr) return std::nullopt;
  if (values->Finite() == nullptr) return kUnforeseenValue;
  if (values->Finite()->empty()) return std::nullopt;
  return values->Finite()->front();
}

class SiteBuilder {
 public:
  explicit SiteBuilder(Problem& problem) : problem_(problem) {
    for (const Batch& batch : problem.batches) asked_.RaiseTo(batch.demand.requests);
    for (const Profile& profile : problem.profiles) forbidden_tiers_ |= profile.forbidden_tiers;
  }

  void Add(int pool, const Variant& variant) {
    const ShapeGroup& group = *variant.group;
    std::vector<MachineSet> selected;
    std::vector<bool> tolerated;
    for (const Profile& profile : problem_.profiles) {
      tolerated.push_back(ToleratesAll(profile.demand, group.pool().taints));
      selected.push_back(tolerated.back() || profile.spreads ? group.Select(profile.demand) : MachineSet());
    }
    std::map<SiteKey, std::vector<Candidate>> sites;
    for (Offer& offer : OffersOf(problem_.pools[pool], group, variant.chosen.Get(label::kZone))) {
      const uint64_t tiers = TiersOf(problem_, *offer.shape, forbidden_tiers_);
      std::vector<bool> users(selected.size());
      SiteKey key{Topology(*offer.shape), users};
      for (size_t i = 0; i < selected.size(); ++i) {
        if (selected[i].empty() || !Contains(selected[i], offer.shape->position)) continue;
        users[i] = tolerated[i] && (tiers & problem_.profiles[i].forbidden_tiers) == 0;
        key.second[i] = problem_.profiles[i].spreads;
      }
      if (std::find(users.begin(), users.end(), true) == users.end()) continue;
      std::vector<Candidate>& kept = sites[std::move(key)];
      const auto beats = [&](const Candidate& cheaper) {
        return Fits(offer.room, cheaper.offer.room) && AtMost(cheaper.offer.charge, offer.charge) &&
               cheaper.users == users;
      };
      if (std::none_of(kept.rbegin(), kept.rend(), beats)) kept.push_back({std::move(offer), std::move(users)});
    }
    for (auto& [key, candidates] : sites) AddSite(pool, variant.chosen, key, candidates);
    problem_.variants.push_back(variant.group);
  }

 private:
  struct Candidate {
    Offer offer;
    std::vector<bool> users;  // By profile.
  };
  // The values of the topology keys, and which of the profiles that spread select it.
  using SiteKey = std::pair<std::vector<Labels::Entry>, std::vector<bool>>;
  using TwinKey = std::tuple<double, int64_t, int64_t, int64_t, int64_t, decltype(Resources::others)>;

  std::vector<Offer> OffersOf(const LaunchPool& pool, const ShapeGroup& group, std::string_view zone) const {
    std::vector<Offer> offers;
    for (const Shape& shape : group.shapes()) {
      Offer offer{
          .shape = &shape, .cost = CostOf(shape), .room = shape.Room(), .charge = ChargeOf(problem_, pool, shape)};
      // What no pod asks for would only keep dearer types in the running.
      std::erase_if(offer.room.others, [&](const auto& each) { return asked_.Get(each.first) == 0; });
      if (asked_.disk == 0) offer.room.disk = 0;
      const InstanceType* type = InstanceTypeOf(shape);
      if (type != nullptr && !zone.empty() && !type->spec.IsOfferedIn(zone)) continue;
      if (AtMost(offer.charge, pool.headroom) && !IsBlocked(problem_, shape)) offers.push_back(std::move(offer));
    }
    std::ranges::sort(offers, [](const Offer& a, const Offer& b) {
      if (a.cost != b.cost) return a.cost < b.cost;
      return RanksBefore(*a.shape->machine, a.shape->price, *b.shape->machine, b.shape->price);
    });
    return offers;
  }

  std::vector<Labels::Entry> Topology(const Shape& shape) const {
    std::vector<Labels::Entry> entries;
    for (const std::string& key : problem_.topology_keys) {
      if (const auto value = LabelValue(shape, key)) entries.emplace_back(key, *value);
    }
    return entries;
  }

  void AddSite(int pool, const Labels& chosen, const SiteKey& key, std::vector<Candidate>& candidates) {
    Site site{.pool = pool,
              .labels = chosen.With(Labels(key.first)),
              .first_offer = static_cast<int>(problem_.offers.size())};
    const std::string zone(LabelValue(*candidates[0].offer.shape, std::string(label::kZone)).value_or(""));
    site.zone = zones_.try_emplace(zone, zones_.size()).first->second;
    for (size_t i = 0; i < problem_.profiles.size(); ++i) {
      Profile& profile = problem_.profiles[i];
      profile.selects.push_back(key.second[i]);
      profile.may_use.push_back(std::ranges::any_of(candidates, [&](const Candidate& each) { return each.users[i]; }));
      for (const Candidate& each : candidates) profile.offers.push_back(each.users[i]);
    }
    for (Candidate& each : candidates) {
      const Resources& room = each.offer.room;
      const TwinKey twin{each.offer.cost, room.cpu, room.memory, room.disk, room.pods, room.others};
      each.offer.twin = twins_.try_emplace(twin, twins_.size()).first->second;
      each.offer.site = static_cast<int>(problem_.sites.size());
      problem_.offers.push_back(std::move(each.offer));
    }
    site.end_offer = static_cast<int>(problem_.offers.size());
    problem_.sites.push_back(std::move(site));
    problem_.twins = static_cast<int>(twins_.size());
    problem_.zones = static_cast<int>(zones_.size());
  }

  Problem& problem_;
  Resources asked_;
  uint64_t forbidden_tiers_ = 0;  // To any pod.
  std::map<std::string, int> zones_;
  std::map<TwinKey, int> twins_;
};

}  // namespace

std::vector<int64_t> ChargeOf(const Problem& problem, const LaunchPool& pool, const Shape& shape) {
  std::vector<int64_t> charge;
  charge.reserve(pool.limited.size());
  for (const std::string& limit : pool.limited) charge.push_back(ChargeAgainst(problem.snapshot, shape, limit));
  return charge;
}

uint64_t TiersOf(const Problem& problem, const Shape& shape, uint64_t among) {
  const std::vector<Tier>& tiers = problem.snapshot.policy->tiers;
  uint64_t found = 0;
  for (size_t i = 0; i < tiers.size(); ++i) {
    if ((among >> i & 1) != 0 && InTier(tiers[i], shape)) found |= uint64_t{1} << i;
  }
  return found;
}

bool IsBlocked(const Problem& problem, const Shape& shape) {
  const Accelerator& accelerator = shape.machine->accelerator;
  return accelerator.Present() && problem.snapshot.IsBlocked(PoolIdentity(accelerator), problem.now);
}

void AddSites(Problem& problem) {
  const Variants variants(problem);
  SiteBuilder builder(problem);
  for (const auto& group : problem.snapshot.inventory->groups()) {
    if (group->pool().IsLive()) continue;
    problem.pools.push_back(Describe(problem.snapshot, *group));
    if (!problem.pools.back().closed.empty() || problem.batches.empty()) continue;
    for (const Variant& variant : variants.Of(group)) builder.Add(static_cast<int>(problem.pools.size()) - 1, variant);
  }
}

}  // namespace plimsoll::planning
