#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "cluster/store.h"

namespace plimsoll {

// A Store that many threads can feed and read. Edits are published in batches, a few milliseconds later; a reader
// never waits for one.
class Cache {
 public:
  Cache(std::shared_ptr<const Policy> policy, std::shared_ptr<const Catalogs> catalogs, bool watched);

  std::shared_ptr<const Snapshot> Current() const;

  void Edit(const std::function<void(Store&)>& edit);

  // Does not ask for a publication. For the objects of a list, which ends with an Edit.
  void EditQuietly(const std::function<void(Store&)>& edit);

  void PublishNow();

 private:
  void Run(const std::stop_token& stop);

  std::mutex store_mutex_;
  Store store_;
  bool edited_ = false;
  std::condition_variable_any wake_;

  mutable std::mutex current_mutex_;
  std::shared_ptr<const Snapshot> current_;

  std::jthread publisher_;
};

}  // namespace plimsoll
