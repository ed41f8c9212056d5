// The flags that say which cluster, policy and catalogs a command works on. Everything here throws InputError.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "cluster/store.h"
#include "codec/value.h"
#include "kube/credentials.h"

namespace plimsoll {

struct Inputs {
  std::string policy;
  std::string kubeconfig;
  std::string context;
  std::vector<std::string> cluster;
  std::vector<std::string> catalogs;
  bool example = false;

  Flags Describe();

  bool IsLive() const { return cluster.empty() && !example; }

  std::shared_ptr<const Policy> LoadPolicy() const;
  std::shared_ptr<const Catalogs> LoadCatalogs() const;
  std::shared_ptr<Credentials> Connect() const;

  // Visits the cluster's objects of the kinds that bound a verdict, its pods and namespaces, and the `extra` kinds;
  // files give whatever they hold. Returns how each kind was read. A kind that RBAC refuses is named on standard error
  // and left out; an API server that cannot be reached is an error.
  std::vector<std::pair<Kind, Source>> ForEachObject(const std::vector<Kind>& extra,
                                                     const std::function<void(Kind, Value)>& visit) const;

  void Fill(Store& store, const std::vector<Kind>& extra) const;
  std::shared_ptr<const Snapshot> Load(const std::vector<Kind>& extra = {}) const;
};

// The kinds that bound a verdict, pods and namespaces, then `extra`.
std::vector<Kind> KindsWith(const std::vector<Kind>& extra);

// For an answer that would be wrong, and not merely partial, without these kinds. `task` follows "cannot".
void RequireKinds(const Snapshot& snapshot, const std::vector<Kind>& kinds, std::string_view task);

}  // namespace plimsoll
