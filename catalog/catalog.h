// Instance types: what a provider can launch, with the labels that Karpenter would give each.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fit/machine_index.h"
#include "model/node.h"

namespace plimsoll {

// One entry of a catalog file.
struct TypeSpec {
  struct Devices {
    std::string name;  // As the provider's label spells it: "a10g".
    std::string manufacturer;
    int64_t count = 0;
    int64_t memory = 0;  // Bytes on each device.
  };

  std::string name;
  std::string arch = "amd64";
  int64_t cpu = 0;     // Millicores.
  int64_t memory = 0;  // Nominal bytes.
  int64_t max_pods = 110;
  int64_t local_storage = 0;
  double price = 0;  // On demand, per hour; zero if unknown.
  Devices gpu;
  Devices accelerator;  // Not a GPU: Inferentia, Trainium.
  Resources resources;  // Extended resources beyond the GPUs.
  Labels attributes;    // Each becomes the provider's label instance-<key>, on AWS.
  Labels labels;
  std::vector<std::string> zones;  // Empty if it is offered in all.

  bool IsOfferedIn(std::string_view zone) const;
};

// Its `capacity` is nominal; catalog/overhead.h works out what a node of this type really offers.
struct InstanceType : Machine {
  TypeSpec spec;
};

// What a provider other than AWS takes from each node. The defaults are IBM Cloud's.
struct FlatOverhead {
  int64_t cpu = 100;
  int64_t memory = int64_t{1} << 30;
  int64_t eviction = int64_t{500} << 20;
  double vm_memory_percent = 0;
};

struct CatalogInfo {
  std::string provider;         // "aws", "ibm", or any other name.
  std::string node_class_kind;  // NodePools that refer to this kind launch from this catalog.
  std::string date;
  std::string prices_date;
  std::string source;
  FlatOverhead overhead;

  bool IsAws() const { return provider == "aws"; }
};

// One provider's instance types. Immutable.
class Catalog {
 public:
  Catalog(CatalogInfo info, std::vector<TypeSpec> specs);

  const CatalogInfo& info() const { return info_; }
  const InstanceType* Find(std::string_view name) const;

  // Ordered by devices, then memory, so that neighbours in the index are alike and searches can skip them together.
  const std::vector<const InstanceType*>& types() const { return types_; }
  const std::shared_ptr<const MachineIndex>& index() const { return index_; }

 private:
  CatalogInfo info_;
  std::vector<const InstanceType*> types_;
  std::vector<const InstanceType*> by_name_;
  std::shared_ptr<const MachineIndex> index_;
};

struct Catalogs {
  std::vector<std::shared_ptr<const Catalog>> all;

  const Catalog* ForProvider(std::string_view provider) const;
  const Catalog* ForNodeClass(std::string_view kind) const;
  const InstanceType* Find(std::string_view name) const;
};

// The instance type of a shape that a NodePool launches; null for any other.
const InstanceType* InstanceTypeOf(const Shape& shape);

// Where no label says which accelerator a machine has, its instance type does, and is the label that selects it.
void NameAcceleratorByType(const InstanceType& type, Accelerator& accelerator);

// (price / CPUs + price / memory in GiB) / 2: lower is better. Zero with no price.
double CostEfficiency(double price, const Resources& capacity);

// CPUs + memory in GiB. It ranks types that have no price, smallest first.
double SizeScore(const Resources& capacity);

}  // namespace plimsoll
