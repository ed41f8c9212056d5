#include "analyzers/planning/layout.h"

#include <algorithm>
#include <numeric>

namespace plimsoll::planning {

Layout::Layout(const Problem& reduced) : problem_(reduced), peers_(reduced), nodes_in_zone_(reduced.zones) {
  for (const LaunchPool& pool : problem_.pools) headroom_.push_back(pool.headroom);
  for (const LiveNode& live : problem_.live) {
    const int host = static_cast<int>(hosts_.size());
    hosts_.push_back({.area = host, .free = live.free});
    Touch(host, true);
  }
}

bool Layout::Accepts(int batch, int host) const {
  const Host& there = hosts_[host];
  const Profile& profile = problem_.ProfileOf(batch);
  if (there.closed || !(IsLive(host) ? profile.may_use[host] : profile.offers[there.offer])) return false;
  return Fits(problem_.Need(batch), there.free) && peers_.Allows(batch, {host, there.area}) &&
         problem_.WithinCaps(batch, IsLive(host) ? *problem_.live[host].shape : *problem_.offers[there.offer].shape);
}

int Layout::FindRoom(int batch, int from, int to) {
  for (int first = from - from % kBlock; first < to; first += kBlock) {
    Block& block = blocks_[first / kBlock];
    if (!Fits(problem_.Need(batch), block.ceiling)) continue;
    const int end = std::min(first + kBlock, static_cast<int>(hosts_.size()));
    for (int host = std::max(first, from); host < std::min(end, to); ++host) {
      if (Accepts(batch, host)) return host;
    }
    if (!std::exchange(block.loose, false)) continue;
    block.ceiling = {};
    for (int host = first; host < end; ++host) {
      if (!hosts_[host].closed && hosts_[host].free.pods > 0) block.ceiling.RaiseTo(hosts_[host].free);
    }
  }
  return kNone;
}

bool Layout::WithinLimits(int offer, int instead_of) const {
  const Offer& wanted = problem_.offers[offer];
  const std::vector<int64_t>& headroom = headroom_[problem_.sites[wanted.site].pool];
  for (size_t i = 0; i < headroom.size(); ++i) {
    const int64_t released = instead_of == kNone ? 0 : problem_.offers[instead_of].charge[i];
    if (wanted.charge[i] - released > headroom[i]) return false;
  }
  return true;
}

bool Layout::CanLaunch(int batch, int offer) const {
  const Offer& wanted = problem_.offers[offer];
  return problem_.ProfileOf(batch).offers[offer] && Fits(problem_.Need(batch), wanted.room) &&
         WithinLimits(offer, kNone) && problem_.WithinCaps(batch, *wanted.shape);
}

int Layout::CheapestAt(int batch, int site) const {
  if (!problem_.ProfileOf(batch).may_use[problem_.AreaOf(site)] || !peers_.Allows(batch, NextSpot(site))) return kNone;
  for (int offer = problem_.sites[site].first_offer; offer < problem_.sites[site].end_offer; ++offer) {
    if (CanLaunch(batch, offer)) return offer;
  }
  return kNone;
}

int Layout::CheapestWith(int batch, int host) const {
  const Host& there = hosts_[host];
  if (there.closed || !problem_.ProfileOf(batch).may_use[there.area] || !peers_.Allows(batch, {host, there.area})) {
    return kNone;
  }
  return CheapestFor(host, problem_.offers[there.offer].room - there.free + problem_.Need(batch), batch);
}

int Layout::CheapestFor(int host, const Resources& need, int extra_batch) const {
  const Host& there = hosts_[host];
  const Site& site = problem_.sites[problem_.offers[there.offer].site];
  for (int offer = site.first_offer; offer < site.end_offer; ++offer) {
    const auto may_use = [&](int batch) {
      return problem_.ProfileOf(batch).offers[offer] && problem_.WithinCaps(batch, *problem_.offers[offer].shape);
    };
    if (Fits(need, problem_.offers[offer].room) && WithinLimits(offer, there.offer) &&
        (extra_batch == kNone || may_use(extra_batch)) && std::ranges::all_of(there.batches, may_use)) {
      return offer;
    }
  }
  return kNone;
}

void Layout::Shrink(int host) {
  const int offer = CheapestFor(host, problem_.offers[hosts_[host].offer].room - hosts_[host].free, kNone);
  if (offer != hosts_[host].offer) Resize(host, offer);
}

std::vector<int> Layout::SitesInOrder() const {
  std::vector<int> sites(problem_.sites.size());
  std::iota(sites.begin(), sites.end(), 0);
  std::ranges::sort(sites, {}, [&](int site) {
    return std::tuple(-int64_t{problem_.WeightOf(site)}, nodes_in_zone_[problem_.sites[site].zone], site);
  });
  return sites;
}

int Layout::Open(int offer) {
  const int host = static_cast<int>(hosts_.size());
  Do({Step::Kind::kOpen, host, kNone, offer});
  return host;
}

void Layout::GiveUp(int host) {
  while (!hosts_[host].batches.empty()) Do({Step::Kind::kTake, host, hosts_[host].batches.back()});
  Resize(host, kNone);
}

void Layout::Touch(int host, bool gained) {
  if (host / kBlock == std::ssize(blocks_)) blocks_.emplace_back();
  Block& block = blocks_[host / kBlock];
  block.loose = true;
  if (gained) block.ceiling.RaiseTo(hosts_[host].free);
}

void Layout::SetOffer(int host, int offer) {
  Host& there = hosts_[host];
  for (const auto& [which, sign] : {std::pair(there.offer, -1), std::pair(offer, 1)}) {
    if (which == kNone) continue;
    const Offer& each = problem_.offers[which];
    const Site& site = problem_.sites[each.site];
    for (size_t i = 0; i < each.charge.size(); ++i) headroom_[site.pool][i] -= sign * each.charge[i];
    cost_ += sign * each.cost;
    nodes_in_zone_[site.zone] += sign;
    peers_.CountNode(there.area, sign);
    if (sign > 0) {
      there.free += each.room;
    } else {
      there.free -= each.room;
    }
  }
  there.offer = offer;
  there.closed = offer == kNone;
  Touch(host, true);
}

void Layout::Move(int batch, int host, int change) {
  Host& there = hosts_[host];
  if (change > 0) {
    there.batches.push_back(batch);
    there.free -= problem_.Need(batch);
  } else {
    there.batches.pop_back();
    there.free += problem_.Need(batch);
  }
  peers_.Count(batch, {host, there.area}, change);
  Touch(host, change < 0);
}

void Layout::Do(const Step& step) {
  steps_.push_back(step);
  switch (step.kind) {
    case Step::Kind::kOpen:
      hosts_.push_back({.area = problem_.AreaOf(problem_.offers[step.offer].site)});
      return SetOffer(step.host, step.offer);
    case Step::Kind::kResize:
      return SetOffer(step.host, step.offer);
    case Step::Kind::kPut:
      return Move(step.batch, step.host, 1);
    case Step::Kind::kTake:
      return Move(step.batch, step.host, -1);
    case Step::Kind::kEvict:
      return peers_.Count(step.batch, {step.host, step.host}, -1);
    case Step::Kind::kClose:
      hosts_[step.host].closed = true;
      return Touch(step.host, false);
  }
}

void Layout::UndoTo(size_t steps) {
  for (; steps_.size() > steps; steps_.pop_back()) {
    const Step& step = steps_.back();
    switch (step.kind) {
      case Step::Kind::kOpen:
        SetOffer(step.host, kNone);
        hosts_.pop_back();
        break;
      case Step::Kind::kResize:
        SetOffer(step.host, step.earlier_offer);
        break;
      case Step::Kind::kPut:
        Move(step.batch, step.host, -1);
        break;
      case Step::Kind::kTake:
        Move(step.batch, step.host, 1);
        break;
      case Step::Kind::kEvict:
        peers_.Count(step.batch, {step.host, step.host}, 1);
        break;
      case Step::Kind::kClose:
        hosts_[step.host].closed = false;
        Touch(step.host, true);
        break;
    }
  }
  if (std::ssize(hosts_) == problem_.AreaOf(0)) cost_ = 0;  // Sheds rounding errors.
}

}  // namespace plimsoll::planning
