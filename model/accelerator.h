#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/labels.h"
#include "model/resources.h"

namespace plimsoll {

inline constexpr std::string_view kNvidiaGpu = "nvidia.com/gpu";

// An accelerator's name with case and vendor spelling taken out: "h100", "nvidia-h100-80gb" and
// "NVIDIA-H100-80GB-HBM3" all have the model "h100". "a10", "a10g" and "a100" stay apart.
struct AcceleratorType {
  std::string model;
  int gigabytes = 0;  // Zero unless the name spells a memory size.

  static AcceleratorType Parse(std::string_view spelling);

  // The same model, and the same size where both names spell one.
  bool Matches(const AcceleratorType& other) const {
    return model == other.model && (gigabytes == 0 || other.gigabytes == 0 || gigabytes == other.gigabytes);
  }
  bool empty() const { return model.empty(); }
  bool IsGeneric() const;  // "gpu", "nvidia", "true": it says that there is an accelerator, not which.
  bool operator==(const AcceleratorType&) const = default;
};

// The accelerators of one machine. Either half may be missing: a node can advertise devices without saying what they
// are, or carry a type label while its device plugin is down.
struct Accelerator {
  AcceleratorType type;
  std::string label_key;  // The label that selects this type, in the form that autoscalers see.
  std::string label_value;
  std::string resource;  // What a pod requests to get one device.
  int64_t count = 0;

  bool Present() const { return count > 0 || !type.empty(); }
  bool operator==(const Accelerator&) const = default;
};

Accelerator FindAccelerator(const Labels& labels, const Resources& capacity);

// Whether this node label names an accelerator type.
bool IsAcceleratorLabel(std::string_view key);

// GPUs, their MIG and shared forms, Neuron, Gaudi and TPUs; not network devices.
bool IsAcceleratorResource(std::string_view resource);

// The first accelerator resource in `resources`, whole devices before their parts; empty if there is none.
std::string_view AcceleratorResourceIn(const Resources& resources);

// The resource that devices of this type usually go by, for when no node says.
std::string_view UsualResource(const AcceleratorType& type);

// "H100:8"; empty for a machine with no accelerator.
std::string PoolIdentity(const Accelerator& accelerator);

// The inverse of PoolIdentity. Anything malformed gives no accelerator.
Accelerator SplitPoolIdentity(std::string_view identity);

}  // namespace plimsoll
