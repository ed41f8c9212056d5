#include "cluster/declared_shapes.h"

#include <fmt/core.h>

#include "catalog/ibm.h"
#include "catalog/overhead.h"
#include "cluster/pool_basics.h"
#include "model/quantity.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr int64_t kAnyDisk = 32'000 * kGi;

std::shared_ptr<const Catalog> CatalogWith(const Catalogs& catalogs, const std::string& type) {
  for (const auto& catalog : catalogs.all) {
    if (catalog->Find(type) != nullptr) return catalog;
  }
  const std::optional<TypeSpec> profile = ParseIbmProfile(type);
  return profile ? std::make_shared<const Catalog>(CatalogInfo{.provider = "ibm"}, std::vector{*profile}) : nullptr;
}

}  // namespace

std::shared_ptr<const ShapeGroup> BuildDeclaredPool(const Snapshot& snapshot, const PoolPolicy& declared,
                                                    std::span<const Daemon> daemons) {
  Shape shape{.allocatable = {.disk = kAnyDisk, .pods = 110}, .price = declared.price};
  Machine machine{.name = declared.name, .labels = {{label::kOs, "linux"}, {label::kPool, declared.name}}};
  const std::shared_ptr<const Catalog> catalog = CatalogWith(*snapshot.catalogs, declared.instance_type);
  const InstanceType* type = catalog ? catalog->Find(declared.instance_type) : nullptr;
  if (type != nullptr) {
    const double overhead = snapshot.policy->vm_memory_overhead_percent;
    shape.allocatable = EstimateNode(catalog->info(), *type, {.root_volume = kAnyDisk}, overhead).allocatable;
    if (shape.price == 0) shape.price = type->spec.price;
    machine.name = type->name;
    machine.capacity = type->capacity;
    machine.labels = machine.labels.With({{label::kInstanceType, type->name}, {label::kArch, type->spec.arch}});
  }
  declared.allocatable.ForEach([&](std::string_view name, int64_t amount) { shape.allocatable.Set(name, amount); });
  machine.capacity.RaiseTo(shape.allocatable);
  machine.labels = machine.labels.With(declared.labels);
  machine.accelerator = FindAccelerator(machine.labels, machine.capacity);
  if (type != nullptr) NameAcceleratorByType(*type, machine.accelerator);

  Pool pool = NewPool(*snapshot.policy, declared.name, Pool::Source::kDeclared, declared.taints);
  Selector all(RequireAll(machine.labels));
  for (const std::string_view key : {label::kArch, label::kInstanceType}) all.Add(key, ValueSet());
  AddLabelsOfAnyNode(all);
  for (const Selector::Constraint& each : all.constraints()) {
    if (!machine.labels.Find(each.key)) pool.labels.Add(each.key, each.values);
  }

  std::vector<Shape> shapes;
  std::vector<Gap> gaps;
  if (shape.allocatable.cpu > 0 && shape.allocatable.memory > 0) {
    shapes.push_back(shape);
  } else {
    gaps.push_back({fmt::format("the catalog has no {}, the type of pool {}", Quoted(declared.instance_type),
                                Quoted(declared.name)),
                    all});
  }
  const auto index = std::make_shared<const MachineIndex>(std::vector{std::make_shared<const Machine>(machine)}, false);
  return std::make_shared<const ShapeGroup>(std::move(pool), index, std::move(shapes), daemons, std::move(gaps));
}

}  // namespace plimsoll
