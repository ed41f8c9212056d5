#include <algorithm>
#include <unordered_map>

#include "analyzers/capacity.h"
#include "analyzers/shares.h"
#include "fit/requests.h"
#include "model/quantity.h"

namespace plimsoll {
namespace {

// Finds or starts the row of a namespace's tenant.
class Ledger {
 public:
  explicit Ledger(const Snapshot& snapshot) : snapshot_(snapshot) {
    snapshot.namespaces.ForEach([&](const Namespace& each) { labelled_.insert(LabelOf(each.name)); });
  }

  TenantRow& Of(const std::string& ns) {
    TenantRow*& row = by_namespace_[ns];
    if (row != nullptr) return *row;
    std::string name(LabelOf(ns));
    // A namespace outside every group must not be added to a group that happens to have its name.
    if (name.empty()) name = labelled_.contains(ns) ? ns + " (namespace)" : ns;
    row = &rows_[name];
    row->name = name;
    row->namespaces.push_back(ns);
    return *row;
  }

  std::vector<TenantRow> Finish() && {
    std::vector<TenantRow> rows;
    rows.reserve(rows_.size());
    for (auto& entry : rows_) std::ranges::sort(rows.emplace_back(std::move(entry.second)).namespaces);
    return rows;
  }

 private:
  std::string_view LabelOf(const std::string& ns) const {
    const Namespace* found = snapshot_.namespaces.Find(ns);
    return found == nullptr ? std::string_view() : found->labels.Get(snapshot_.policy->tenant_label);
  }

  const Snapshot& snapshot_;
  std::set<std::string_view> labelled_;
  std::map<std::string, TenantRow> rows_;
  std::unordered_map<std::string_view, TenantRow*> by_namespace_;
};

void Charge(const NodeState& state, Ledger& ledger) {
  std::vector<std::pair<TenantRow*, double>> shares;
  shares.reserve(state.pods.size());
  double total = 0;
  for (const auto& pod : state.pods) {
    const Resources requests = EffectiveRequests(*pod->spec);
    TenantRow& tenant = ledger.Of(pod->ns);
    tenant.requests.Add(requests, *state.node);
    total += shares.emplace_back(&tenant, DominantShare(requests, state.node->allocatable)).second;
  }
  // One pod may lead on CPU and another on memory, but the node is paid for once.
  for (const auto& [tenant, share] : shares) tenant->hourly_cost += state.price * share / std::max(total, 1.0);
}

using QuotaByNamespace = std::unordered_map<std::string_view, Limits>;

// Every quota in a namespace applies, so the lowest binds. A scoped one bounds only some pods.
QuotaByNamespace BindingQuotas(const Snapshot& snapshot, Ledger& ledger) {
  QuotaByNamespace quotas;
  snapshot.quotas.ForEach([&](const Quota& quota) {
    if (quota.scoped) return;
    ledger.Of(quota.ns);
    for (const auto& [resource, limit] : quota.requests) {
      int64_t& lowest = quotas[quota.ns].try_emplace(resource, limit).first->second;
      lowest = std::min(lowest, limit);
    }
  });
  return quotas;
}

void SumQuotas(const QuotaByNamespace& quotas, TenantRow& tenant) {
  std::map<std::string_view, size_t> limited;
  for (const std::string& ns : tenant.namespaces) {
    const auto found = quotas.find(ns);
    if (found == quotas.end()) continue;
    for (const auto& [resource, limit] : found->second) {
      tenant.quota[resource] = SaturatingAdd(tenant.quota[resource], limit);
      ++limited[resource];
    }
  }
  for (const auto& [resource, count] : limited) {
    if (count < tenant.namespaces.size()) tenant.partial_quota.emplace_back(resource);
  }
}

}  // namespace

std::vector<TenantRow> TallyTenants(const Snapshot& snapshot, const std::vector<NodeRow>& nodes) {
  Ledger ledger(snapshot);
  for (const NodeRow& row : nodes) Charge(*row.state, ledger);
  snapshot.pending.ForEach([&](const Pod& pod) { ledger.Of(pod.ns).pending += EffectiveRequests(*pod.spec); });
  const QuotaByNamespace quotas = BindingQuotas(snapshot, ledger);
  std::vector<TenantRow> tenants = std::move(ledger).Finish();
  for (TenantRow& tenant : tenants) SumQuotas(quotas, tenant);
  return tenants;
}

}  // namespace plimsoll
