#pragma once

#include <memory>

#include "model/pod.h"

namespace plimsoll {

// Makes pods share their equal parts. Replicas differ in little but their names, so this is what lets 150,000 pods
// fit in tens of megabytes. Parts that no pod uses any more are dropped as the sets grow.
class PodInterner {
 public:
  PodInterner();
  ~PodInterner();

  void Intern(Pod& pod);

 private:
  struct Sets;
  std::unique_ptr<Sets> sets_;
};

}  // namespace plimsoll
