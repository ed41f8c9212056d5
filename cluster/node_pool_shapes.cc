#include "cluster/node_pool_shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "catalog/ibm.h"
#include "catalog/rank.h"
#include "cluster/pool_basics.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// Chosen at launch, or not in the catalog. A pod may ask for any value, or for none.
constexpr auto kOpenAwsLabels = std::to_array<std::string_view>(
    {"topology.k8s.aws/zone-id", "karpenter.k8s.aws/instance-network-bandwidth", "karpenter.k8s.aws/instance-tenancy",
     "karpenter.k8s.aws/capacity-reservation-id", "karpenter.k8s.aws/capacity-reservation-type",
     "karpenter.k8s.aws/capacity-reservation-interruptible", "karpenter.k8s.aws/placement-group-id",
     "karpenter.k8s.aws/placement-group-partition", "node.kubernetes.io/windows-build"});

ValueSet OneOf(std::vector<std::string> values) { return {Operator::kIn, std::move(values)}; }

// Everything that the pool and its class say about a node's labels, the instance type's included.
Selector RequirementsOf(const NodePool& pool, const NodeClass* node_class) {
  Selector all(pool.nodes.requirements);
  all.Add(RequireAll(pool.nodes.labels));
  all.Add(label::kNodePool, OneOf({pool.name}));
  all.Add(label::kCapacityType, OneOf({"on-demand", "reserved", "spot"}));
  all.Add(label::kZone, {Operator::kExists, {}});
  all.Add(label::kRegion, {Operator::kExists, {}});
  if (node_class != nullptr) {
    const bool windows = node_class->image_family.starts_with("windows");
    if (node_class->image_family != "custom") all.Add(label::kOs, OneOf({windows ? "windows" : "linux"}));
    if (windows) all.Add(label::kArch, OneOf({"amd64"}));
    if (!node_class->zones.empty()) all.Add(label::kZone, OneOf(node_class->zones));
    if (!node_class->instance_types.empty()) all.Add(label::kInstanceType, OneOf(node_class->instance_types));
  }
  AddLabelsOfAnyNode(all);
  return all;
}

// IBM profiles need no catalog entry, so a pool that lists some gets a catalog of its own.
std::shared_ptr<const Catalog> CatalogFor(const Snapshot& snapshot, const NodePool& pool, const Selector& all) {
  const Catalog* catalog = snapshot.catalogs->ForNodeClass(pool.nodes.class_kind);
  const ValueSet* types = all.Find(label::kInstanceType);
  if (pool.nodes.class_kind == Info(Kind::kIbmNodeClass).name && types != nullptr && types->Finite() != nullptr) {
    std::vector<TypeSpec> specs;
    for (const std::string& name : *types->Finite()) {
      const InstanceType* listed = catalog != nullptr ? catalog->Find(name) : nullptr;
      if (const auto spec = listed != nullptr ? listed->spec : ParseIbmProfile(name)) specs.push_back(*spec);
    }
    return std::make_shared<const Catalog>(catalog != nullptr ? catalog->info() : CatalogInfo{.provider = "ibm"},
                                           specs);
  }
  return {snapshot.catalogs, catalog};
}

// What live nodes of the pool's class have shown, whichever pool launched them.
SeenTypes SeenInClass(const Snapshot& snapshot, const NodePool& pool) {
  SeenTypes merged;
  snapshot.node_pools.ForEach([&](const NodePool& sibling) {
    const SeenTypes* seen = snapshot.seen_types.Find(sibling.name);
    if (seen != nullptr && sibling.nodes.class_name == pool.nodes.class_name) MergeSeenTypes(*seen, merged);
  });
  return merged;
}

std::vector<Gap> CatalogGaps(const Snapshot& snapshot, const NodePool& pool, const Selector& all,
                             const Catalog& catalog) {
  std::vector<Gap> gaps = {{.labels = all, .only_if_named = true}};
  const auto add = [&](std::string_view key, std::vector<std::string> values, std::string_view verb) {
    Gap gap{.labels = all};
    gap.labels.Add(key, OneOf(std::move(values)));
    const std::vector<std::string>& missing = *gap.labels.Find(key)->Finite();
    if (missing.empty()) return;
    gap.why =
        fmt::format("pool {} {} {}, which the catalog lacks", Quoted(pool.name), verb, Printable(Listed(missing, 3)));
    gaps.push_back(std::move(gap));
  };
  for (const std::string_view key :
       {label::kInstanceType, label::kInstanceFamily, label::kGpuName, label::kAcceleratorName}) {
    const ValueSet* named = all.Find(key);
    if (named == nullptr || named->Finite() == nullptr) continue;
    std::vector<std::string> values = *named->Finite();
    std::erase_if(values, [&](const std::string& value) { return catalog.index()->HasValue(key, value); });
    add(key, std::move(values), "allows");
  }
  if (const SeenTypes* seen = snapshot.seen_types.Find(pool.name)) {
    std::vector<std::string> families;
    for (const auto& [type, memory] : *seen) {
      if (catalog.Find(type) == nullptr) families.push_back(memory.family);
    }
    add(label::kInstanceFamily, std::move(families), "runs a type of family");
  }
  return gaps;
}

MachineSet Matching(const MachineIndex& index, const Selector& selector, const Pool& pool, Certainty certainty) {
  MachineSet set = index.all();
  index.Narrow(set, selector, pool, certainty);
  return set;
}

// The types that the pool allows and that one of the class's images runs on.
MachineSet Launchable(const MachineIndex& index, const Selector& all, const Pool& pool, const NodeClass& node_class) {
  MachineSet allowed = Matching(index, all, pool, Certainty::kPossible);
  if (node_class.images.empty()) return allowed;
  MachineSet bootable(allowed.size());
  for (Requirements image : node_class.images) {
    std::erase_if(image, [&](const Requirement& each) { return !index.HasKey(each.key); });
    const MachineSet runs_on = Matching(index, Selector(image), pool, Certainty::kPossible);
    for (size_t word = 0; word < allowed.size(); ++word) bootable[word] |= allowed[word] & runs_on[word];
  }
  return bootable;
}

void ApplyOverlays(const Snapshot& snapshot, const MachineIndex& index, const Pool& pool, std::vector<Shape>& shapes) {
  std::vector<const NodeOverlay*> overlays = snapshot.overlays.Sorted();
  std::ranges::stable_sort(overlays, {}, &NodeOverlay::weight);  // The heaviest is applied last, and wins.
  const std::vector<Shape> original = overlays.empty() ? std::vector<Shape>() : shapes;
  for (const NodeOverlay* overlay : overlays) {
    const Selector selector(overlay->requirements);
    const MachineSet possible = Matching(index, selector, pool, Certainty::kPossible);
    const MachineSet certain = Matching(index, selector, pool, Certainty::kCertain);
    const bool reprices = overlay->price || overlay->price_factor != 1 || overlay->price_offset != 0;
    for (size_t i = 0; i < shapes.size(); ++i) {
      if (!Contains(possible, shapes[i].position)) continue;
      for (const auto& [name, amount] : overlay->capacity.others) shapes[i].allocatable.Set(name, amount);
      if (!reprices || !Contains(certain, shapes[i].position)) continue;
      const double adjusted = original[i].price * overlay->price_factor + overlay->price_offset;
      shapes[i].price = std::max(overlay->price.value_or(original[i].price > 0 ? adjusted : 0), 0.0);
    }
  }
}

int64_t ObservedMemory(const SeenMemory& seen, const NodeClass& node_class, const MemoryTerms& terms) {
  // The node may predate the class's own reservations, so those are taken afresh from what the hardware has.
  const bool reserves = node_class.kube_reserved.contains(kMemory) || node_class.system_reserved.contains(kMemory) ||
                        node_class.memory_eviction || node_class.max_pods;
  const bool capacity_is_real = seen.capacity > seen.allocatable && seen.capacity < terms.nominal;
  return reserves && capacity_is_real ? std::max<int64_t>(seen.capacity - terms.Reserved(), 0) : seen.allocatable;
}

std::string WhyUnsized(const NodePool& pool, const NodeClass* node_class, const Catalog* catalog) {
  const std::string subject = fmt::format("{} {} of pool {}", Printable(pool.nodes.class_kind),
                                          Quoted(pool.nodes.class_name), Quoted(pool.name));
  if (catalog == nullptr) return "there is no catalog for " + subject;
  if (node_class == nullptr && catalog->info().IsAws()) return subject + " has not been seen";
  return node_class != nullptr && node_class->has_expressions ? subject + " computes its kubelet settings" : "";
}

}  // namespace

NodeEstimate EstimateFor(const Snapshot& snapshot, const NodePool& pool, const InstanceType& type) {
  static const NodeClass default_class;
  static const CatalogInfo ibm{.provider = "ibm"};
  const NodeClass* node_class = snapshot.ClassOf(pool);
  const Catalog* catalog = snapshot.catalogs->ForNodeClass(pool.nodes.class_kind);
  return EstimateNode(catalog != nullptr ? catalog->info() : ibm, type,
                      node_class != nullptr ? *node_class : default_class, snapshot.policy->vm_memory_overhead_percent);
}

std::shared_ptr<const ShapeGroup> BuildNodePool(const Snapshot& snapshot, const NodePool& node_pool,
                                                std::span<const Daemon> daemons) {
  const NodeClass* seen_class = snapshot.ClassOf(node_pool);
  const NodeClass node_class = seen_class != nullptr ? *seen_class : NodeClass();
  const Selector all = RequirementsOf(node_pool, seen_class);
  const std::shared_ptr<const Catalog> catalog = CatalogFor(snapshot, node_pool, all);
  const auto index = catalog ? catalog->index() : Catalog({}, {}).index();

  Pool pool = NewPool(*snapshot.policy, node_pool.name, Pool::Source::kKarpenter, node_pool.nodes.taints);
  pool.provider_labels_open = !catalog || !catalog->info().IsAws();
  pool.reconfigures_devices =
      all.Find("nvidia.com/mig.config") != nullptr || all.Find("nvidia.com/device-plugin.config") != nullptr;
  for (const Selector::Constraint& each : all.constraints()) {
    if (!index->HasKey(each.key)) pool.labels.Add(each.key, each.values);
  }
  if (!pool.provider_labels_open) {
    for (const std::string_view key : kOpenAwsLabels) pool.labels.Add(key, ValueSet());
    pool.labels.Add("topology.ebs.csi.aws.com/zone", *all.Find(label::kZone));  // Karpenter takes it for the zone.
    pool.labels.Add("karpenter.k8s.aws/ec2nodeclass", OneOf({node_pool.nodes.class_name}));
  }

  std::vector<Gap> gaps = catalog ? CatalogGaps(snapshot, node_pool, all, *catalog) : std::vector<Gap>();
  if (std::string why = WhyUnsized(node_pool, seen_class, catalog.get()); !why.empty()) gaps.push_back({why, all});

  std::vector<Shape> shapes;
  const MachineSet launchable = Launchable(*index, all, pool, node_class);
  const auto& [arch, min_cpu, min_memory, max_price] = node_class.bounds;
  const TypeFilter bounds{arch, min_cpu, min_memory, max_price};
  const SeenTypes seen = SeenInClass(snapshot, node_pool);
  for (uint32_t position = 0; position < index->machines().size(); ++position) {
    if (!Contains(launchable, position)) continue;
    const InstanceType& type = *catalog->types()[position];
    if (!bounds.Accepts(type, type.spec.price)) continue;
    NodeEstimate estimate =
        EstimateNode(catalog->info(), type, node_class, snapshot.policy->vm_memory_overhead_percent);
    Shape& shape = shapes.emplace_back(
        Shape{.allocatable = std::move(estimate.allocatable), .price = type.spec.price, .position = position});
    shape.estimated_memory = shape.allocatable.memory;
    if (const auto memory = seen.find(type.name); memory != seen.end()) {
      shape.allocatable.memory = ObservedMemory(memory->second, node_class, estimate.memory);
      shape.memory_observed = true;
    }
  }
  ApplyOverlays(snapshot, *index, pool, shapes);
  return std::make_shared<const ShapeGroup>(std::move(pool), index, std::move(shapes), daemons, std::move(gaps));
}

}  // namespace plimsoll
