#pragma once

#include <string>
#include <vector>

#include "model/accelerator.h"
#include "model/labels.h"
#include "model/resources.h"
#include "model/taint.h"
#include "model/time.h"

namespace plimsoll {

// Hardware with labels: a live node, an instance type, or the node that a declared pool describes.
struct Machine {
  std::string name;
  Labels labels;
  Resources capacity;
  Accelerator accelerator;
  double cpu_normalization = 1;  // From Koordinator's annotation.

  bool operator==(const Machine&) const = default;
};

struct Node : Machine {
  Resources allocatable;
  std::vector<Taint> taints;  // A cordon appears here as node.kubernetes.io/unschedulable.
  UnixSeconds created = 0;
  bool ready = true;
  bool deleting = false;
  bool do_not_disrupt = false;
  Resources reservation;  // From Koordinator's annotation.

  bool operator==(const Node&) const = default;
};

}  // namespace plimsoll
