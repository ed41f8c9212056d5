#include "catalog/catalog.h"

#include <algorithm>
#include <tuple>

#include "catalog/type_labels.h"
#include "model/quantity.h"

namespace plimsoll {
namespace {

std::string_view GpuResource(std::string_view manufacturer) {
  if (manufacturer == "amd") return "amd.com/gpu";
  return manufacturer == "habana" ? "habana.ai/gaudi" : kNvidiaGpu;
}

std::shared_ptr<const InstanceType> Describe(const CatalogInfo& info, TypeSpec spec) {
  auto type = std::make_shared<InstanceType>();
  type->name = spec.name;
  type->labels = LabelsOf(info, spec);
  type->capacity = spec.resources;
  type->capacity += {.cpu = spec.cpu, .memory = spec.memory, .pods = spec.max_pods};
  if (spec.gpu.count > 0) type->capacity.Set(GpuResource(spec.gpu.manufacturer), spec.gpu.count);
  type->accelerator = FindAccelerator(type->labels, type->capacity);
  type->spec = std::move(spec);
  NameAcceleratorByType(*type, type->accelerator);
  return type;
}

template <typename Test>
const Catalog* FirstWhere(const Catalogs& catalogs, Test test) {
  const auto found = std::ranges::find_if(catalogs.all, [&](const auto& each) { return test(*each); });
  return found == catalogs.all.end() ? nullptr : found->get();
}

}  // namespace

bool TypeSpec::IsOfferedIn(std::string_view zone) const {
  return zones.empty() || std::ranges::find(zones, zone) != zones.end();
}

Catalog::Catalog(CatalogInfo info, std::vector<TypeSpec> specs) : info_(std::move(info)) {
  std::vector<std::shared_ptr<const Machine>> machines;
  machines.reserve(specs.size());
  for (TypeSpec& spec : specs) machines.push_back(Describe(info_, std::move(spec)));
  std::ranges::sort(machines, {}, [](const auto& machine) {
    return std::tie(machine->accelerator.count, machine->capacity.memory, machine->capacity.cpu, machine->name);
  });
  types_.reserve(machines.size());
  for (const auto& machine : machines) types_.push_back(static_cast<const InstanceType*>(machine.get()));
  by_name_ = types_;
  std::ranges::stable_sort(by_name_, {}, &InstanceType::name);
  index_ = std::make_shared<const MachineIndex>(std::move(machines), false);
}

const InstanceType* Catalog::Find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(by_name_, name, std::less(), &InstanceType::name);
  return found != by_name_.end() && (*found)->name == name ? *found : nullptr;
}

const Catalog* Catalogs::ForProvider(std::string_view provider) const {
  return FirstWhere(*this, [&](const Catalog& each) { return each.info().provider == provider; });
}

const Catalog* Catalogs::ForNodeClass(std::string_view kind) const {
  return FirstWhere(*this, [&](const Catalog& each) { return each.info().node_class_kind == kind; });
}

const InstanceType* Catalogs::Find(std::string_view name) const {
  const Catalog* catalog = FirstWhere(*this, [&](const Catalog& each) { return each.Find(name) != nullptr; });
  return catalog == nullptr ? nullptr : catalog->Find(name);
}

const InstanceType* InstanceTypeOf(const Shape& shape) {
  return shape.pool->source == Pool::Source::kKarpenter ? static_cast<const InstanceType*>(shape.machine) : nullptr;
}

void NameAcceleratorByType(const InstanceType& type, Accelerator& accelerator) {
  const std::string& device = type.spec.gpu.name.empty() ? type.spec.accelerator.name : type.spec.gpu.name;
  if (!accelerator.type.empty() || device.empty()) return;
  accelerator.type = AcceleratorType::Parse(device);
  accelerator.label_key = label::kInstanceType;
  accelerator.label_value = type.name;
}

double CostEfficiency(double price, const Resources& capacity) {
  if (capacity.cpu <= 0 || capacity.memory <= 0) return 0;
  return (price * 1000 / static_cast<double>(capacity.cpu) + price * kGi / static_cast<double>(capacity.memory)) / 2;
}

double SizeScore(const Resources& capacity) {
  return static_cast<double>(capacity.cpu) / 1000 + static_cast<double>(capacity.memory) / kGi;
}

}  // namespace plimsoll
