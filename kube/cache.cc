#include "kube/cache.h"

#include "kube/clock.h"

namespace plimsoll {

Cache::Cache(std::shared_ptr<const Policy> policy, std::shared_ptr<const Catalogs> catalogs, bool watched)
    : store_(std::move(policy), std::move(catalogs), watched),
      current_(store_.Publish()),
      publisher_([this](const std::stop_token& stop) { Run(stop); }) {}

std::shared_ptr<const Snapshot> Cache::Current() const {
  const std::lock_guard lock(current_mutex_);
  return current_;
}

void Cache::Edit(const std::function<void(Store&)>& edit) {
  const std::lock_guard lock(store_mutex_);
  edit(store_);
  if (!std::exchange(edited_, true)) wake_.notify_one();
}

void Cache::EditQuietly(const std::function<void(Store&)>& edit) {
  const std::lock_guard lock(store_mutex_);
  edit(store_);
}

void Cache::PublishNow() {
  std::shared_ptr<const Snapshot> snapshot;  // Ends up holding the old one, to be freed with no lock held.
  const std::lock_guard store_lock(store_mutex_);
  edited_ = false;
  snapshot = store_.Publish();
  const std::lock_guard current_lock(current_mutex_);
  current_.swap(snapshot);
}

void Cache::Run(const std::stop_token& stop) {
  do {
    {
      std::unique_lock lock(store_mutex_);
      if (!wake_.wait(lock, stop, [&] { return edited_; })) return;
    }
    PublishNow();
  } while (Sleep(stop, std::chrono::milliseconds(10)));
}

}  // namespace plimsoll
