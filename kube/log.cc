#include "kube/log.h"

#include <absl/time/clock.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <string>

#include "codec/json.h"
#include "kube/clock.h"

namespace plimsoll {
namespace {

constexpr size_t kMaxBacklog = size_t{4} << 20;

std::atomic<uint64_t> dropped_lines = 0;

class Writer {
 public:
  void Add(std::string_view line) {
    const std::lock_guard lock(mutex_);
    if (backlog_.size() > kMaxBacklog) {
      ++dropped_lines;
      return;
    }
    if (backlog_.empty()) ready_.notify_one();
    backlog_ += line;
  }

 private:
  void Run(const std::stop_token& stop) {
    for (std::string batch;; batch.clear()) {
      {
        std::unique_lock lock(mutex_);
        if (!ready_.wait(lock, stop, [&] { return !backlog_.empty(); })) return;
        batch.swap(backlog_);
      }
      for (std::string_view rest = batch; !rest.empty();) {
        // Small writes after a poll, so that a reader that has stalled cannot hold up shutdown.
        pollfd out{STDERR_FILENO, POLLOUT, 0};
        if (poll(&out, 1, 200) == 0) {
          if (stop.stop_requested()) return;
          continue;
        }
        const ssize_t written = write(STDERR_FILENO, rest.data(), std::min<size_t>(rest.size(), PIPE_BUF));
        rest.remove_prefix(written > 0 ? written : rest.size());
      }
      // Lets lines gather, so that a busy server does not wake it for each.
      Sleep(stop, std::chrono::milliseconds(10));
    }
  }

  std::mutex mutex_;
  std::condition_variable_any ready_;
  std::string backlog_;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace

void Log(Level level, std::string_view message,
         std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
  constexpr std::array<std::string_view, 3> kLevels = {"info", "warning", "error"};
  std::string line = R"({"time":")" + absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone());
  line.append(R"(","level":")").append(kLevels.at(static_cast<size_t>(level))).append(R"(","msg":)");
  AppendJsonString(line, message);
  for (const auto& [key, value] : fields) {
    line.append(",\"").append(key).append("\":");
    AppendJsonString(line, value);
  }
  static Writer writer;
  writer.Add(line += "}\n");
}

uint64_t DroppedLogLines() { return dropped_lines; }

}  // namespace plimsoll
