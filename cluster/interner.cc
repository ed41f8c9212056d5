#include "cluster/interner.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

namespace plimsoll {
namespace {

const Labels& Contents(const Labels& labels) { return labels; }
bool InUse(const Labels& labels) { return labels.IsShared(); }

template <typename T>
const T& Contents(const std::shared_ptr<const T>& pointer) {
  return *pointer;
}
template <typename T>
bool InUse(const std::shared_ptr<const T>& pointer) {
  return pointer.use_count() > 1;
}

template <typename Handle>
class SharedSet {
 public:
  void Intern(Handle& handle) {
    if (set_.size() >= sweep_at_) {
      absl::erase_if(set_, [](const Handle& each) { return !InUse(each); });
      sweep_at_ = set_.size() + set_.size() / 2 + 1024;
    }
    handle = *set_.insert(handle).first;
  }

 private:
  struct Hash {
    size_t operator()(const Handle& handle) const { return absl::HashOf(Contents(handle)); }
  };
  struct Equal {
    bool operator()(const Handle& a, const Handle& b) const { return Contents(a) == Contents(b); }
  };

  absl::flat_hash_set<Handle, Hash, Equal> set_;
  size_t sweep_at_ = 0;
};

}  // namespace

struct PodInterner::Sets {
  SharedSet<Labels> labels;
  SharedSet<std::shared_ptr<const Owner>> owners;
  SharedSet<std::shared_ptr<const PodSpec>> specs;
  SharedSet<std::shared_ptr<const Placement>> placements;
};

PodInterner::PodInterner() : sets_(std::make_unique<Sets>()) {}
PodInterner::~PodInterner() = default;

void PodInterner::Intern(Pod& pod) {
  if (pod.IsDaemon() && !pod.node.empty()) {
    // Its affinity names its node, which would make every copy distinct and says nothing that `node` does not.
    Placement placement = *pod.placement;
    placement.affinity.reset();
    pod.placement = std::make_shared<const Placement>(std::move(placement));
  }
  sets_->labels.Intern(pod.labels);
  sets_->owners.Intern(pod.owner);
  sets_->specs.Intern(pod.spec);
  sets_->placements.Intern(pod.placement);
}

}  // namespace plimsoll
