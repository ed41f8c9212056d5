#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

#include "model/time.h"

namespace plimsoll {

inline UnixSeconds Now() { return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()); }

// Returns false, at once, if a stop is requested.
inline bool Sleep(const std::stop_token& stop, std::chrono::milliseconds duration) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

// Runs `task`, which must not throw, after each `period` until the thread is destroyed.
inline std::jthread Every(std::chrono::milliseconds period, std::function<void()> task) {
  return std::jthread([period, task = std::move(task)](const std::stop_token& stop) {
    while (Sleep(stop, period)) task();
  });
}

}  // namespace plimsoll
