// One change that an author could make to a pod.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/pod.h"

namespace plimsoll {

struct PodEdit {
  enum class Op : uint8_t {
    kSetLabel,
    kRemoveLabel,
    kSetSelector,
    kRemoveSelector,
    kRemoveAffinity,  // Its requirements on `key`; all of it if there is no key, or if that empties a term.
    kRemoveNodeName,
    kAddToleration,
    kRemoveToleration,
    kSetRequest,  // Of the resource `key`, in `container` or, with none, at pod level.
  };

  Op op = Op::kSetLabel;
  std::string key;
  std::string value;
  std::string container;
  Toleration toleration;
};

std::string_view Name(PodEdit::Op op);      // "set-label"
std::string Describe(const PodEdit& edit);  // "set the label plimsoll.dev/tier: gpu"
Pod Apply(const PodEdit& edit, Pod pod);

}  // namespace plimsoll
