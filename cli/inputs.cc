#include "cli/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "analyzers/survey.h"
#include "catalog/file.h"
#include "codec/documents.h"
#include "codec/object.h"
#include "kube/files.h"
#include "kube/list.h"
#include "model/error.h"
#include "policy/parse.h"
#include "webhook/rule.h"

namespace plimsoll {

extern const std::string_view kExampleCluster;
extern const std::string_view kExamplePolicy;

Flags Inputs::Describe() {
  return {
      {"--policy", "FILE", &policy, "The policy; with none, only the fit rules are enforced"},
      {"--kubeconfig", "FILE", &kubeconfig, "The cluster to read (default: $KUBECONFIG, ~/.kube/config, in-cluster)"},
      {"--context", "NAME", &context, "The kubeconfig context (default: the current one)"},
      {"--cluster", "PATH", &cluster, "Read the cluster from YAML or JSON files or folders instead; repeatable"},
      {"--example", "", &example, "Use the built-in example cluster and policy instead"},
      {"--catalog", "FILE", &catalogs, "Instance types and prices to lay over the built-in ones; repeatable"}};
}

std::vector<Kind> KindsWith(const std::vector<Kind>& extra) {
  std::vector<Kind> kinds;
  for (const KindInfo& info : AllKinds()) {
    const bool always = info.bounds_verdicts || info.kind == Kind::kPod || info.kind == Kind::kNamespace;
    if (always || std::ranges::find(extra, info.kind) != extra.end()) kinds.push_back(info.kind);
  }
  return kinds;
}

void RequireKinds(const Snapshot& snapshot, const std::vector<Kind>& kinds, std::string_view task) {
  for (const Kind kind : kinds) {
    if (!IsUnreadable(snapshot, kind)) continue;
    throw InputError(
        fmt::format("cannot {}: cannot list {} ({})", task, Info(kind).plural, Name(snapshot.SourceOf(kind))));
  }
}

std::shared_ptr<const Policy> Inputs::LoadPolicy() const {
  if (!policy.empty()) {
    return std::make_shared<const Policy>(ParsePolicy(ReadFile(policy), DisplayName(policy), RuleIds()));
  }
  return std::make_shared<const Policy>(example ? ParsePolicy(kExamplePolicy, "the example policy", RuleIds())
                                                : Policy());
}

std::shared_ptr<const Catalogs> Inputs::LoadCatalogs() const {
  Catalogs loaded = BuiltInCatalogs();
  for (const std::string& path : catalogs) MergeCatalogFile(loaded, ReadFile(path), DisplayName(path));
  return std::make_shared<const Catalogs>(std::move(loaded));
}

std::shared_ptr<Credentials> Inputs::Connect() const {
  return std::make_shared<Credentials>(FindConnection(kubeconfig, context));
}

std::vector<std::pair<Kind, Source>> Inputs::ForEachObject(const std::vector<Kind>& extra,
                                                           const std::function<void(Kind, Value)>& visit) const {
  std::vector<std::pair<Kind, Source>> sources;
  if (!IsLive()) {
    if (!kubeconfig.empty() || !context.empty()) {
      throw InputError("--kubeconfig and --context name a live cluster, so they do not go with --cluster or --example");
    }
    if (example) {
      ForEachDocument(kExampleCluster, "the example cluster",
                      [&](Value document) { plimsoll::ForEachObject(document, visit); });
    }
    ForEachObjectIn(cluster, [&](Kind kind, Value object, const std::string& /*file*/) { visit(kind, object); });
    return sources;
  }
  const std::shared_ptr<Credentials> credentials = Connect();
  Client client(credentials);
  for (const Kind kind : KindsWith(extra)) {
    const Listing listing = ListAll(client, kind, [&](Value item) { visit(kind, item); });
    if (listing.source == Source::kStale && sources.empty()) {
      throw InputError(
          fmt::format("cannot read the cluster at {}: {}", credentials->connection().server, listing.problem));
    }
    if (!listing.problem.empty()) {
      fmt::print(stderr, "plimsoll: going on without {}: {}\n", Info(kind).name, listing.problem);
    }
    sources.emplace_back(kind, listing.source);
  }
  return sources;
}

void Inputs::Fill(Store& store, const std::vector<Kind>& extra) const {
  const auto put = [&](Kind kind, Value object) { PutFromFile(store, kind, object); };
  for (const auto& [kind, source] : ForEachObject(extra, put)) store.SetSource(kind, source);
}

std::shared_ptr<const Snapshot> Inputs::Load(const std::vector<Kind>& extra) const {
  Store store(LoadPolicy(), LoadCatalogs());
  Fill(store, extra);
  return store.Publish();
}

}  // namespace plimsoll
