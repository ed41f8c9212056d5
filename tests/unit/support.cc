#include "tests/unit/support.h"

#include "catalog/file.h"
#include "codec/documents.h"
#include "codec/object.h"
#include "codec/pod.h"
#include "kube/files.h"
#include "model/error.h"
#include "policy/parse.h"
#include "webhook/rule.h"

namespace plimsoll {

std::shared_ptr<const Catalogs> TestCatalogs() {
  static const auto catalogs = std::make_shared<const Catalogs>(BuiltInCatalogs());
  return catalogs;
}

std::shared_ptr<const Policy> PolicyFrom(const std::string& body) {
  return std::make_shared<const Policy>(
      ParsePolicy("apiVersion: plimsoll.dev/v1\nkind: Policy\n" + body, "policy.yaml", RuleIds()));
}

void PutAll(Store& store, const std::string& yaml) {
  ForEachDocument(yaml, "cluster.yaml", [&](Value document) {
    ForEachObject(document, [&](Kind kind, Value object) { PutFromFile(store, kind, object); });
  });
}

std::shared_ptr<const Snapshot> ClusterFrom(const std::string& yaml, const std::string& policy_body) {
  Store store(PolicyFrom(policy_body), TestCatalogs());
  PutAll(store, yaml);
  return store.Publish();
}

Workload WorkloadFrom(const std::string& yaml) {
  Workload workload;
  ForEachDocument(yaml, "pod.yaml", [&](Value object) { workload = DecodeWorkload(KindOf(object)->kind, object); });
  return workload;
}

std::string NodeYaml(const std::string& name, const std::string& allocatable, const std::string& labels,
                     const std::string& spec) {
  return "---\n{kind: Node, metadata: {name: " + name + ", labels: {" + labels + "}}, spec: {" + spec +
         "}, status: {allocatable: {pods: 110, " + allocatable + "}}}\n";
}

std::string PodYaml(const std::string& name, const std::string& requests, const std::string& spec,
                    const std::string& metadata) {
  return "---\n{kind: Pod, metadata: {name: " + name + ", " + metadata +
         "}, spec: {containers: [{name: main, resources: {requests: {" + requests + "}}}], " + spec + "}}\n";
}

std::string NodePoolYaml(const std::string& name, const std::string& requirements, const std::string& node_spec,
                         const std::string& labels) {
  return "---\n{kind: NodePool, metadata: {name: " + name + "}, spec: {template: {metadata: {labels: {" + labels +
         "}}, spec: {nodeClassRef: {kind: EC2NodeClass, name: default}, requirements: [" + requirements + "], " +
         node_spec + "}}}}\n";
}

std::string NodeClassYaml(const std::string& spec, const std::string& status) {
  return "---\n{kind: EC2NodeClass, metadata: {name: default}, spec: {" + spec + "}, status: {" + status + "}}\n";
}

std::string OfTypes(const std::string& types) {
  return "{key: node.kubernetes.io/instance-type, operator: In, values: [" + types + "]}";
}

std::string ErrorFrom(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace plimsoll
