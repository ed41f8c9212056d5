#include <filesystem>

#include "cli/serve.h"
#include "kube/clock.h"
#include "kube/files.h"
#include "kube/log.h"
#include "kube/reload_health.h"
#include "model/error.h"
#include "policy/parse.h"
#include "webhook/rule.h"

namespace plimsoll {
namespace {

// Reads the file again and again, because a mounted ConfigMap changes by swapping a symbolic link, which inotify on the
// file never reports.
class PolicyReloader {
 public:
  PolicyReloader(std::string path, Cache& cache) : path_(std::move(path)), cache_(cache) {}

  bool healthy() const { return health_.ok(); }

 private:
  void Poll() {
    try {
      // Only text that is the same twice running is used: half of a file can be a valid policy with fewer tiers.
      std::string text = ReadFile(path_);
      if (std::exchange(last_read_, text) != text || (healthy() && text == in_force_)) return;
      const auto policy = std::make_shared<const Policy>(ParsePolicy(text, DisplayName(path_), RuleIds()));
      cache_.Edit([&](Store& store) { store.SetPolicy(policy); });
      in_force_ = std::move(text);
      health_.Succeed();
      Log(Level::kInfo, "policy loaded");
    } catch (const InputError& error) {
      health_.Fail("cannot reload the policy; the last good one stays", error.what());
    }
  }

  const std::string path_;
  Cache& cache_;
  std::string last_read_;
  std::string in_force_ = cache_.Current()->policy->text;
  ReloadHealth health_;
  std::jthread thread_ = Every(std::chrono::milliseconds(250), [this] { Poll(); });
};

std::shared_ptr<void> Start(ServeContext& context) {
  const std::string& path = context.inputs.policy;
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return nullptr;  // A pipe can be read only once.
  const auto reloader = std::make_shared<PolicyReloader>(path, context.cache);
  context.service.metrics().AddCollector([state = reloader.get()](std::vector<Sample>& samples) {
    samples.push_back({"plimsoll_policy_valid",
                       "0 while the policy file is broken and the last good one is in force.",
                       {},
                       state->healthy() ? 1.0 : 0.0});
  });
  return reloader;
}

}  // namespace

ServePart PolicyReloadPart() { return {.start = Start}; }

}  // namespace plimsoll
