#include "extender/simulation/schedule.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace plimsoll {
namespace {

class Dealer {
 public:
  Dealer(std::span<const int64_t> devices, uint64_t seed) : devices_(devices), deck_(devices.size()), random_(seed) {
    std::iota(deck_.begin(), deck_.end(), size_t{0});
  }

  // Stops at the first pod that would pass the target, and keeps it for next time, so large pods are not left out.
  void FillTo(int64_t target) {
    while (offered_ < target && offered_ + devices_[Top()] <= target) {
      const Step step{true, arrivals_++, Top()};
      offered_ += devices_[step.pod];
      present_.push_back(step);
      steps_.push_back(step);
      ++dealt_;
    }
  }

  // Passes over pods that are too large for what is left.
  void TopUp(int64_t target) {
    for (size_t passed = 0; passed < 2 * deck_.size() && offered_ < target; ++passed) {
      FillTo(target);
      Top();
      ++dealt_;
    }
  }

  bool RemoveOne() {
    if (present_.empty()) return false;
    std::swap(present_[random_() % present_.size()], present_.back());
    offered_ -= devices_[present_.back().pod];
    steps_.push_back({false, present_.back().id, present_.back().pod});
    present_.pop_back();
    return true;
  }

  size_t arrivals() const { return arrivals_; }
  std::vector<Step> Finish() { return std::move(steps_); }

 private:
  size_t Top() {
    if (dealt_ >= deck_.size()) {
      std::shuffle(deck_.begin(), deck_.end(), random_);
      dealt_ = 0;
    }
    return deck_[dealt_];
  }

  std::span<const int64_t> devices_;
  std::vector<size_t> deck_;
  size_t dealt_ = deck_.size();
  std::mt19937_64 random_;
  std::vector<Step> steps_;
  std::vector<Step> present_;
  size_t arrivals_ = 0;
  int64_t offered_ = 0;
};

}  // namespace

std::string_view Name(Scenario scenario) { return scenario == Scenario::kFill ? "fill" : "churn"; }

std::vector<Step> MakeSchedule(Scenario scenario, std::span<const int64_t> devices, int64_t free_devices,
                               uint64_t seed) {
  Dealer dealer(devices, seed);
  const int64_t target = scenario == Scenario::kFill ? free_devices : free_devices * 9 / 10;
  dealer.TopUp(target);
  const size_t last = scenario == Scenario::kChurn ? 3 * dealer.arrivals() : 0;
  while (dealer.arrivals() < last && dealer.RemoveOne()) dealer.FillTo(target);
  return dealer.Finish();
}

}  // namespace plimsoll
