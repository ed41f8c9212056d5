#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "analyzers/planning/plan.h"
#include "catalog/ec2_import.h"
#include "catalog/file.h"
#include "catalog/ibm.h"
#include "catalog/overhead.h"
#include "catalog/rank.h"
#include "cluster/demand.h"
#include "model/quantity.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kHead = "apiVersion: plimsoll.dev/v1\nkind: Catalog\n";
const std::string kAcme = R"(provider: acme
nodeClassKind: AcmeNodeClass
overhead: {cpu: 500m, memory: 2Gi, eviction: 0, vmMemoryPercent: 0}
instanceTypes:
  - {name: small, cpu: 4, memory: 16Gi, price: 0.2, zones: [east]}
  - {name: large, cpu: 16, memory: 64Gi, price: 0.7, arch: aarch64}
  - {name: gpu, cpu: 8, memory: 64Gi, gpu: {name: L4, manufacturer: NVIDIA, count: 2}}
  - {name: tiny, cpu: 2, memory: 4Gi}
)";

Catalogs With(const std::string& body) {
  Catalogs catalogs = *TestCatalogs();
  MergeCatalogFile(catalogs, kHead + body, "catalog.yaml");
  return catalogs;
}

std::shared_ptr<const Snapshot> PoolOn(const std::string& class_kind, const std::string& requirements,
                                       const Catalogs& catalogs, const std::string& more = "") {
  Store store(PolicyFrom(""), std::make_shared<const Catalogs>(catalogs));
  PutAll(store, "{kind: NodePool, metadata: {name: p}, spec: {template: {spec: {nodeClassRef: {kind: " + class_kind +
                    ", name: default}, requirements: [" + requirements + "]}}}}\n" + more);
  return store.Publish();
}

Verdict VerdictOn(const Snapshot& snapshot, const std::string& requests, const std::string& metadata = "") {
  return Judge(snapshot, DemandOf(snapshot, WorkloadFrom(PodYaml("pod", requests, "", metadata)))).verdict;
}

Resources Allocatable(const std::string& type, const NodeClass& node_class = {}) {
  const Catalog& aws = *TestCatalogs()->ForProvider("aws");
  return EstimateNode(aws.info(), *aws.Find(type), node_class, 7.5).allocatable;
}

TEST(Catalog, AwsOverheadIsKarpenters) {
  EXPECT_EQ(Allocatable("g5.xlarge"), (Resources{3920, 14'162 * kMi, 17 * kGi, 58, {{"nvidia.com/gpu", 1}}}));
  EXPECT_EQ(Allocatable("p5.48xlarge").memory, 1'938'410 * kMi);
  EXPECT_EQ(Allocatable("m6g.xlarge").memory, (16'320 - 1224 - (255 + 11 * 58) - 100) * kMi);
}

TEST(Catalog, ANodeClassOverridesTheAwsTerms) {
  EXPECT_EQ(Allocatable("g5.xlarge", {.image_family = "bottlerocket", .max_pods = 110}).memory,
            (14'162 - 11 * 52) * kMi);
  EXPECT_EQ(Allocatable("g5.xlarge", {.image_family = "al2023", .max_pods = 110}).memory, 14'162 * kMi);
  EXPECT_EQ(Allocatable("g5.xlarge", {.image_family = "al2023", .max_pods = 50}).memory, (14'162 + 11 * 8) * kMi);
  EXPECT_EQ(Allocatable("g5.xlarge", {.pods_per_core = 2}).pods, 8);
  EXPECT_EQ(Allocatable("g5.xlarge", {.kube_reserved = {{"cpu", 1000}}, .system_reserved = {{"cpu", 500}}}).cpu, 2500);
  EXPECT_EQ(Allocatable("g5.xlarge", {.memory_eviction = {{.bytes = kGi}}}).memory, (14'262 - 1024) * kMi);
  EXPECT_EQ(Allocatable("g5.xlarge", {.root_volume = 100 * kGi}).disk, 89 * kGi);
}

TEST(Catalog, IbmProfilesAreSizedFromTheirNames) {
  const std::map<std::string, std::string> cases = {{"bx2-4x16", "amd64 4 16"},
                                                    {"bx2.4x16", "amd64 4 16"},
                                                    {"b3c.4x16.encrypted", "amd64 4 16"},
                                                    {"bz2-2x8", "s390x 2 8"},
                                                    {"bx2d-metal-96x384", "amd64 96 384"},
                                                    {"gx3-16x80x1l4", "amd64 16 80 1 l4"},
                                                    {"gx3.16x80.l4", "amd64 16 80 1 l4"},
                                                    {"gx3.48x240.2l40s", "amd64 48 240 2 l40s"},
                                                    {"gx3d-160x1792x8h100", "amd64 160 1792 8 h100"}};
  for (const auto& [name, expected] : cases) {
    const TypeSpec spec = ParseIbmProfile(name).value_or(TypeSpec());
    const std::string gpus = spec.gpu.count > 0 ? " " + std::to_string(spec.gpu.count) + " " + spec.gpu.name : "";
    EXPECT_EQ(spec.arch + " " + std::to_string(spec.cpu / 1000) + " " + std::to_string(spec.memory / kGi) + gpus,
              expected);
  }
  for (const char* name :
       {"", "bx2", "bx2-", "bx2-0x8", "bx2-4x", "m5.4xlarge", "gx3-16x80", "gx3-16x80x1", "bx2-99999x8"}) {
    EXPECT_FALSE(ParseIbmProfile(name)) << name;
  }
}

TEST(Catalog, AnIbmNodePoolNeedsNoCatalog) {
  const auto snapshot = PoolOn("IBMNodeClass", OfTypes("bx2-4x16"), *TestCatalogs());
  EXPECT_EQ(VerdictOn(*snapshot, "cpu: 3900m, memory: 14860Mi"), Verdict::kLater);
  EXPECT_EQ(VerdictOn(*snapshot, "cpu: 3901m"), Verdict::kNever);
  EXPECT_EQ(VerdictOn(*snapshot, "memory: 14861Mi"), Verdict::kNever);
  EXPECT_EQ(VerdictOn(*PoolOn("IBMNodeClass", "", *TestCatalogs()), "cpu: 999"), Verdict::kUnknown);
  EXPECT_EQ(VerdictOn(*PoolOn("IBMNodeClass", OfTypes("bx2-4x16, odd"), *TestCatalogs()), "cpu: 9"), Verdict::kUnknown);
}

TEST(Catalog, AnIbmNodeClassGivesTheProfileAndZoneAndAFileGivesThePrice) {
  const auto snapshot =
      PoolOn("IBMNodeClass", "", With("provider: ibm\ninstanceTypes: [{name: gx3-16x80x1l4, price: 1.5}]"),
             "---\n{kind: IBMNodeClass, metadata: {name: default}, spec: {instanceProfile: "
             "gx3-16x80x1l4, zone: us-south-2}}\n" +
                 PodYaml("pod", "cpu: 1", "", "labels: {plimsoll.dev/accelerator-type: L4}"));
  const Plan plan = MakePlan(*snapshot, WaitingPods(*snapshot), 0);
  ASSERT_EQ(plan.nodes.size(), 1);
  EXPECT_EQ(plan.nodes[0].instance_type, "gx3-16x80x1l4");
  EXPECT_EQ(plan.nodes[0].labels.Get(label::kZone), "us-south-2");
  EXPECT_EQ(plan.HourlyCost(), 1.5);
}

TEST(Catalog, AnotherProvidersPoolLaunchesFromItsCatalog) {
  EXPECT_EQ(VerdictOn(*PoolOn("AcmeNodeClass", "", *TestCatalogs()), "cpu: 99"), Verdict::kUnknown);
  const auto snapshot = PoolOn("AcmeNodeClass", "", With(kAcme));
  EXPECT_EQ(VerdictOn(*snapshot, "cpu: 15500m, memory: 62Gi"), Verdict::kLater);
  EXPECT_EQ(VerdictOn(*snapshot, "cpu: 15501m"), Verdict::kNever);
  EXPECT_EQ(VerdictOn(*snapshot, "nvidia.com/gpu: 2", "labels: {plimsoll.dev/accelerator-type: l4}"), Verdict::kLater);
  EXPECT_EQ(VerdictOn(*snapshot, "nvidia.com/gpu: 3"), Verdict::kNever);
}

TEST(Catalog, APlanKeepsATypeToItsZones) {
  for (const auto& [zone, type] : std::map<std::string, std::string>{{"east", "small"}, {"west", "large"}}) {
    const auto snapshot =
        PoolOn("AcmeNodeClass", "{key: topology.kubernetes.io/zone, operator: In, values: [" + zone + "]}", With(kAcme),
               PodYaml("pod", "cpu: 1"));
    EXPECT_EQ(MakePlan(*snapshot, WaitingPods(*snapshot), 0).nodes.at(0).instance_type, type);
  }
}

TEST(Catalog, FiltersAndRanksWithUnpricedTypesLast) {
  const Catalogs catalogs = With(kAcme);
  const auto ranked = [&](const TypeFilter& filter) {
    std::vector<const InstanceType*> types = catalogs.ForProvider("acme")->types();
    std::erase_if(types, [&](const InstanceType* type) { return !filter.Accepts(*type, type->spec.price); });
    std::ranges::sort(types, [](auto* a, auto* b) { return RanksBefore(*a, a->spec.price, *b, b->spec.price); });
    std::vector<std::string> names;
    names.reserve(types.size());
    for (const InstanceType* type : types) names.push_back(type->name);
    return names;
  };
  EXPECT_THAT(ranked({}), ElementsAre("large", "small", "tiny", "gpu"));
  EXPECT_THAT(ranked({.arch = "arm64"}), ElementsAre("large"));
  EXPECT_THAT(ranked({.min_cpu = 4000, .max_price = 0.5}), ElementsAre("small", "gpu"));
  EXPECT_THAT(ranked({.min_memory = 5 * kGi, .zone = "west", .no_accelerators = true}), ElementsAre("large"));
  EXPECT_THAT(ranked({.names = {"s*", "tiny"}}), ElementsAre("small", "tiny"));
  EXPECT_THAT(ranked({.min_accelerators = 2, .accelerator = AcceleratorType::Parse("nvidia-l4")}), ElementsAre("gpu"));
  EXPECT_DOUBLE_EQ(CostEfficiency(0.2, {.cpu = 4000, .memory = 16 * kGi}), (0.05 + 0.0125) / 2);
}

TEST(Catalog, APriceListChangesOnlyPrices) {
  const Catalogs catalogs = With("provider: AWS\ninstanceTypes: [{name: g5.xlarge, price: 0.5}]");
  EXPECT_EQ(catalogs.Find("g5.xlarge")->spec.price, 0.5);
  EXPECT_EQ(catalogs.Find("g5.xlarge")->labels, TestCatalogs()->Find("g5.xlarge")->labels);
  EXPECT_EQ(catalogs.all.at(0)->types().size(), TestCatalogs()->all.at(0)->types().size());
}

TEST(Catalog, BadEntriesAreRefusedWithTheirLine) {
  const std::map<std::string, std::string> cases = {
      {"{name: a}", "needs cpu and memory"},
      {"{name: a, cpu: 1, memory: 16}", "give a unit"},
      {"{name: a, cpu: 1, memory: 1Gi, price: -1}", "hourly price"},
      {"{name: a, cpu: 1, memory: 1Gi, arch: intel}", "not an architecture"},
      {"{name: a, cpu: 1, memory: 1Gi, gpu: {name: l4}}", "needs a count"},
      {"{name: a, cpu: 1, memory: 1Gi, maxPods: 0}", "at least 1"},
      {"{name: 'a ', cpu: 1, memory: 1Gi}", "not the name"},
      {"{name: a, cpu: 1, memory: 1Gi}, {name: a, cpu: 2}", "also listed on line 4"},
      {"{name: a, cpus: 1}", "cpus"}};
  for (const auto& each : cases) {
    const std::string error = ErrorFrom([&] { With("provider: acme\ninstanceTypes: [" + each.first + "]"); });
    EXPECT_THAT(error, testing::AllOf(HasSubstr("catalog.yaml:4"), HasSubstr(each.second)));
  }
  EXPECT_THAT(ErrorFrom([] { With("provider: acme\nnodeClassKind: EC2NodeClass\ninstanceTypes: []"); }),
              HasSubstr("already launches from provider \"aws\""));
}

const std::string kDescribed = R"({"InstanceTypes": [
  {"InstanceType": "z9.xlarge", "ProcessorInfo": {"SupportedArchitectures": ["x86_64"]}, "VCpuInfo": {"DefaultVCpus": 4},
   "MemoryInfo": {"SizeInMiB": 16384}, "NetworkInfo": {"MaximumNetworkInterfaces": 4, "Ipv4AddressesPerInterface": 15},
   "InstanceStorageInfo": {"TotalSizeInGB": 250.0},
   "GpuInfo": {"Gpus": [{"Name": "A10G", "Manufacturer": "NVIDIA", "Count": 1, "MemoryInfo": {"SizeInMiB": 22888}}]}},
  {"InstanceType": "mac9.metal", "ProcessorInfo": {"SupportedArchitectures": ["arm64_mac"]}, "VCpuInfo": {"DefaultVCpus": 8},
   "MemoryInfo": {"SizeInMiB": 16384}, "NetworkInfo": {"MaximumNetworkInterfaces": 8, "Ipv4AddressesPerInterface": 30}}]})";

TEST(Catalog, AnImportReadsBackWithKarpentersLabels) {
  std::vector<TypeSpec> specs = ImportEc2Types(kDescribed, "types.json");
  ASSERT_EQ(specs.size(), 1);
  ImportPrices("z9.xlarge: {us-east-1: 1, eu-west-1: 1.25}", "prices.yaml", {"eu-west-1"}, specs);
  Catalogs catalogs;
  MergeCatalogFile(catalogs, WriteCatalog({.provider = "aws"}, specs), "imported.json");
  const InstanceType& type = *catalogs.Find("z9.xlarge");
  EXPECT_EQ(type.spec.price, 1.25);
  EXPECT_EQ(type.capacity, (Resources{4000, 16 * kGi, 0, 58, {{"nvidia.com/gpu", 1}}}));
  EXPECT_TRUE(type.labels.Contains({{label::kGpuName, "a10g"},
                                    {label::kInstanceFamily, "z9"},
                                    {"karpenter.k8s.aws/instance-local-nvme", "250"},
                                    {"karpenter.k8s.aws/instance-generation", "9"},
                                    {"karpenter.k8s.aws/instance-gpu-memory", "22888"}}));
}

TEST(Catalog, AnUnevenPriceListIsMendedFromOtherRegionsAndSizes) {
  std::vector<TypeSpec> specs = {{.name = "m9.large", .cpu = 2000, .memory = 8 * kGi},
                                 {.name = "m9.xlarge", .cpu = 4000, .memory = 16 * kGi},
                                 {.name = "m9.2xlarge", .cpu = 8000, .memory = 32 * kGi},
                                 {.name = "m9.odd", .cpu = 8000, .memory = 64 * kGi},
                                 {.name = "r9.large", .cpu = 2000, .memory = 8 * kGi}};
  ImportPrices("{m9.large: {a: 0, b: 0.1, c: 0.11, d: 0.01}, m9.2xlarge: 0.44}", "prices", {"a", "b", "c"}, specs);
  ScalePricesByFamily(specs);
  std::vector<double> prices;
  prices.reserve(specs.size());
  for (const TypeSpec& spec : specs) prices.push_back(spec.price);
  EXPECT_THAT(prices, ElementsAre(0.1, 0.2, 0.4, 0, 0));
}

TEST(Catalog, AnImportRefusesWhatItCannotUse) {
  std::vector<TypeSpec> specs = ImportEc2Types(kDescribed, "types.json");
  const auto prices = [&](const char* text) {
    return ErrorFrom([&] { ImportPrices(text, "prices", {"us-east-1"}, specs); });
  };
  EXPECT_THAT(prices("z9.xlarge: -1"), HasSubstr("hourly price"));
  EXPECT_THAT(prices("z9.xlarge: {mars-1: 1}"), HasSubstr("no prices"));
  EXPECT_THAT(prices("z9.xlarge,1.25"), HasSubstr("expected JSON or YAML"));
  EXPECT_THAT(ErrorFrom([] { ImportEc2Types(R"([{"InstanceType": "a.b"}])", "types.json"); }),
              HasSubstr("ProcessorInfo"));
  EXPECT_THAT(ErrorFrom([] { ImportEc2Types("[]", "types.json"); }), HasSubstr("no instance types"));
}

}  // namespace
}  // namespace plimsoll
