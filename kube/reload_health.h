#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "kube/log.h"

namespace plimsoll {

// Whether something that is reloaded again and again last succeeded. One thread reports; any may read.
class ReloadHealth {
 public:
  bool ok() const { return ok_; }

  void Succeed() { ok_ = true; }

  // Logs each error once, however often it recurs in a row.
  void Fail(std::string_view message, std::string_view error) {
    if (ok_.exchange(false) || last_error_ != error) Log(Level::kError, message, {{"error", error}});
    last_error_ = error;
  }

 private:
  std::atomic<bool> ok_ = true;
  std::string last_error_;
};

}  // namespace plimsoll
