// What is kept of each protobuf message. For a pod, that is what codec/sanitise.cc keeps; tests/e2e/test_api_client.py
// compares the two through a real API server.
#include <array>

#include "codec/protobuf.h"

namespace plimsoll {
namespace {

using enum ProtoField::Type;

template <size_t kCount>
constexpr ProtoField Nested(uint32_t number, std::string_view name, const std::array<ProtoField, kCount>& fields,
                            ProtoField::Type type = kMessage) {
  return {number, name, type, fields.data(), fields.size()};
}

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr std::string_view kPreferred = "preferredDuringSchedulingIgnoredDuringExecution";

// clang-format off
constexpr auto kOwner = std::to_array<ProtoField>({{1, "kind"}, {3, "name"}, {6, "controller", kBool}});
constexpr auto kMetadata = std::to_array<ProtoField>({
    {1, "name"}, {2, "generateName"}, {3, "namespace"}, {5, "uid"}, {6, "resourceVersion"},
    {8, "creationTimestamp", kTime}, {9, "deletionTimestamp", kTime}, {11, "labels", kTextMap},
    {12, "annotations", kTextMap}, Nested(13, "ownerReferences", kOwner, kMessages)});

constexpr auto kRequirement = std::to_array<ProtoField>({{1, "key"}, {2, "operator"}, {3, "values", kTexts}});
constexpr auto kLabelSelector = std::to_array<ProtoField>({
    {1, "matchLabels", kTextMap}, Nested(2, "matchExpressions", kRequirement, kMessages)});

constexpr auto kNodeTerm = std::to_array<ProtoField>({
    Nested(1, "matchExpressions", kRequirement, kMessages), Nested(2, "matchFields", kRequirement, kMessages)});
constexpr auto kNodeSelector = std::to_array<ProtoField>({Nested(1, "nodeSelectorTerms", kNodeTerm, kMessages)});
constexpr auto kNodePreference = std::to_array<ProtoField>({
    {1, "weight", kInteger}, Nested(2, "preference", kNodeTerm)});
constexpr auto kNodeAffinity = std::to_array<ProtoField>({
    Nested(1, kRequired, kNodeSelector), Nested(2, kPreferred, kNodePreference, kMessages)});

constexpr auto kPeerTerm = std::to_array<ProtoField>({
    Nested(1, "labelSelector", kLabelSelector), {2, "namespaces", kTexts}, {3, "topologyKey"},
    Nested(4, "namespaceSelector", kLabelSelector), {5, "matchLabelKeys", kTexts}, {6, "mismatchLabelKeys", kTexts}});
constexpr auto kPeerPreference = std::to_array<ProtoField>({
    {1, "weight", kInteger}, Nested(2, "podAffinityTerm", kPeerTerm)});
constexpr auto kPeerAffinity = std::to_array<ProtoField>({
    Nested(1, kRequired, kPeerTerm, kMessages), Nested(2, kPreferred, kPeerPreference, kMessages)});

constexpr auto kAffinity = std::to_array<ProtoField>({
    Nested(1, "nodeAffinity", kNodeAffinity), Nested(2, "podAffinity", kPeerAffinity),
    Nested(3, "podAntiAffinity", kPeerAffinity)});
constexpr auto kSpread = std::to_array<ProtoField>({
    {1, "maxSkew", kInteger}, {2, "topologyKey"}, {3, "whenUnsatisfiable"}, Nested(4, "labelSelector", kLabelSelector),
    {5, "minDomains", kInteger}, {6, "nodeAffinityPolicy"}, {7, "nodeTaintsPolicy"}, {8, "matchLabelKeys", kTexts}});
constexpr auto kToleration = std::to_array<ProtoField>({
    {1, "key"}, {2, "operator"}, {3, "value"}, {4, "effect"}, {5, "tolerationSeconds", kInteger}});

constexpr auto kResources = std::to_array<ProtoField>({{1, "limits", kQuantityMap}, {2, "requests", kQuantityMap}});
constexpr auto kContainer = std::to_array<ProtoField>({
    {1, "name"}, Nested(8, "resources", kResources), {24, "restartPolicy"}});
constexpr auto kVolumeSource = std::to_array<ProtoField>({
    {10, "persistentVolumeClaim", kMessage}, {29, "ephemeral", kMessage}});
constexpr auto kVolume = std::to_array<ProtoField>({Nested(2, "volumeSource", kVolumeSource, kInlined)});
constexpr auto kNamed = std::to_array<ProtoField>({{1, "name"}});

constexpr auto kSpec = std::to_array<ProtoField>({
    Nested(1, "volumes", kVolume, kMessages), Nested(2, "containers", kContainer, kMessages),
    {7, "nodeSelector", kTextMap}, {10, "nodeName"}, Nested(18, "affinity", kAffinity), {19, "schedulerName"},
    Nested(20, "initContainers", kContainer, kMessages), Nested(22, "tolerations", kToleration, kMessages),
    {24, "priorityClassName"}, {25, "priority", kInteger}, {32, "overhead", kQuantityMap},
    Nested(33, "topologySpreadConstraints", kSpread, kMessages), Nested(38, "schedulingGates", kNamed, kMessages),
    Nested(39, "resourceClaims", kNamed, kMessages), Nested(40, "resources", kResources)});

constexpr auto kCondition = std::to_array<ProtoField>({
    {1, "type"}, {2, "status"}, {4, "lastTransitionTime", kTime}, {5, "reason"}});
constexpr auto kContainerStatus = std::to_array<ProtoField>({
    {1, "name"}, {10, "allocatedResources", kQuantityMap}, Nested(11, "resources", kResources)});
constexpr auto kPodStatus = std::to_array<ProtoField>({
    {1, "phase"}, Nested(2, "conditions", kCondition, kMessages),
    Nested(8, "containerStatuses", kContainerStatus, kMessages),
    Nested(10, "initContainerStatuses", kContainerStatus, kMessages)});

constexpr auto kPod = std::to_array<ProtoField>({
    Nested(1, "metadata", kMetadata), Nested(2, "spec", kSpec), Nested(3, "status", kPodStatus)});
constexpr auto kStatus = std::to_array<ProtoField>({{3, "message"}, {6, "code", kInteger}});
constexpr auto kListMeta = std::to_array<ProtoField>({{2, "resourceVersion"}, {3, "continue"}});
constexpr auto kRawExtension = std::to_array<ProtoField>({{1, "object", kWrapped}});
constexpr auto kWatchEvent = std::to_array<ProtoField>({{1, "type"}, Nested(2, "object", kRawExtension, kInlined)});
// clang-format on

}  // namespace

const ProtoSchema kPodSchema = kPod;
const ProtoSchema kStatusSchema = kStatus;
const ProtoSchema kListMetaSchema = kListMeta;
const ProtoSchema kWatchEventSchema = kWatchEvent;

}  // namespace plimsoll
