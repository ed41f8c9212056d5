#include "kube/watcher.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <random>
#include <set>

#include "codec/api_reply.h"
#include "codec/object.h"
#include "kube/clock.h"
#include "kube/list.h"
#include "kube/log.h"
#include "model/error.h"

namespace plimsoll {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

constexpr milliseconds kFirstBackoff{500};
constexpr milliseconds kLongestBackoff{8000};
constexpr milliseconds kPulse{2000};

}  // namespace

// Lists one kind, then watches from the list's version; lists again when it cannot resume from that version.
class Watcher::Reflector {
 public:
  Reflector(Watcher& watcher, const std::shared_ptr<Credentials>& credentials, Kind kind, std::stop_token stop)
      : watcher_(watcher), client_(credentials), info_(Info(kind)), stop_(std::move(stop)) {}

  void Run() {
    while (Sleep(stop_, version_.empty() ? List() : Watch())) {
    }
  }

 private:
  // List and Watch return how long to wait before the next step.
  milliseconds List() {
    std::vector<uint64_t> keys;
    const auto forget = [&] {
      keys.clear();
      unreadable_.clear();
    };
    forget();
    const auto put = [&](Value item) {
      watcher_.cache_.EditQuietly(Change(item, false));
      keys.push_back(KeyOfItem(item));
    };
    const Listing listing = ListAll(client_, info_.kind, put, stop_, forget);
    if (listing.source != Source::kCurrent && listing.source != Source::kAbsent) {
      return Fail(listing.source, listing.problem, 0);
    }
    const bool large = keys.size() > 1000;
    if (source_ != Source::kAbsent || listing.source != Source::kAbsent) {
      watcher_.cache_.Edit([&](Store& store) { store.Retain(info_.kind, std::move(keys)); });
    }
    Report(listing.source, "");
    if (large) malloc_trim(0);
    if (listing.source == Source::kAbsent) {
      return info_.bounds_verdicts ? std::min(kPulse, watcher_.options_.poll_period) : watcher_.options_.poll_period;
    }
    if (!info_.IsWatchable()) return watcher_.options_.poll_period;
    version_ = listing.version;
    return version_.empty() ? Backoff(0) : milliseconds(0);
  }

  milliseconds Watch() {
    const Clock::time_point started = Clock::now();
    const ApiResponse response = Follow();
    if (stop_.stop_requested()) return {};
    const bool lasted = Clock::now() - started > std::chrono::seconds(1);
    if (lasted) backoff_ = kFirstBackoff;
    if (response.Ok()) return lasted ? milliseconds(0) : Fail(Source::kStale, "the watch ended at once", 0);
    // Only an outage or an overloaded server leaves the version worth trying again.
    if (response.status != 0 && response.status != 429 && response.status != 503) version_.clear();
    return Fail(Source::kStale, response.Problem(), response.retry_after);
  }

  // Applies events until the watch ends. One that ends with an ERROR event is answered by that event's status.
  ApiResponse Follow() {
    const int seconds = std::uniform_int_distribution(300, 600)(random_);
    const uint64_t outages = watcher_.outages_;
    std::optional<ApiResponse> refusal;
    const auto on_event = [&](Value event) {
      const Value object = event.Require("object");
      if (event["type"].View() == "ERROR") {
        refusal = {std::max(static_cast<int>(object["code"].Integer()), 400), object.Json()};
      } else if (!refusal) {
        Apply(event["type"].View(), object);
      }
    };
    std::optional<WatchReader> reader;
    ApiRequest request = CollectionRequest(
        info_.kind, fmt::format("watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}", seconds,
                                EscapeQuery(version_)));
    request.timeout_seconds = seconds + 30;
    request.cancelled = [&] { return refusal || stop_.stop_requested() || watcher_.outages_ != outages; };
    request.on_open = [&](Encoding encoding) {
      reader.emplace(encoding, on_event);
      Report(Source::kCurrent, "");
    };
    request.on_data = [&](std::string_view bytes) { reader->Feed(bytes); };
    try {
      const ApiResponse response = client_.Send(request);
      return refusal.value_or(response);
    } catch (const InputError& error) {
      version_.clear();
      return {.failure = error.what()};
    }
  }

  void Apply(std::string_view type, Value object) {
    version_ = object["metadata"]["resourceVersion"].Text();
    if (type == "BOOKMARK") return;
    watcher_.cache_.Edit(Change(object, type == "DELETED"));
    Report(Source::kCurrent, "");
  }

  uint64_t KeyOfItem(Value item) const {
    return StoreKey(info_.kind, item["metadata"]["namespace"].View(), item["metadata"]["name"].View());
  }

  // Decodes now, with no lock held, and returns the edit to make.
  std::function<void(Store&)> Change(Value item, bool deleted) {
    const uint64_t key = KeyOfItem(item);
    unreadable_.erase(key);
    try {
      decoded_ = deleted ? std::nullopt : DecodeObject(info_.kind, item);
    } catch (const InputError& error) {
      decoded_.reset();
      // A missing DaemonSet only makes nodes look larger; a missing node or pool could cause a false denial.
      if (info_.bounds_verdicts && info_.kind != Kind::kDaemonSet) unreadable_.insert(key);
      Log(Level::kError, "cannot read an object",
          {{"kind", info_.name}, {"name", item["metadata"]["name"].View()}, {"error", error.what()}});
    }
    if (!decoded_) return [this, key](Store& store) { store.Erase(info_.kind, key); };
    if (const Pod* pod = std::get_if<Pod>(&*decoded_); pod != nullptr && watcher_.options_.on_pod) {
      watcher_.options_.on_pod(*pod);
    }
    return [this](Store& store) { store.Put(info_.kind, *std::move(decoded_)); };
  }

  void Report(Source source, std::string_view problem) {
    if (source == Source::kCurrent && !unreadable_.empty()) {
      source = Source::kStale;
      problem = "some objects cannot be read";
    }
    if (source == source_) return;
    const bool routine = source_ == Source::kLoading && problem.empty();
    source_ = source;
    watcher_.cache_.Edit([&](Store& store) { store.SetSource(info_.kind, source); });
    if (routine) return;
    Log(problem.empty() ? Level::kInfo : Level::kWarning, "the view of a kind changed",
        {{"kind", info_.name}, {"state", Name(source)}, {"error", problem}});
  }

  milliseconds Fail(Source source, std::string_view problem, int retry_after) {
    if (stop_.stop_requested()) return {};
    // A resumed watch never says when it has caught up, and until then a missing node could cause a false denial.
    if (info_.bounds_verdicts) version_.clear();
    // Readiness waits for nodes and pods. Another project's broken API must not keep the policy from being applied.
    const bool awaited = info_.kind == Kind::kNode || info_.kind == Kind::kPod;
    if (awaited && source == Source::kStale && source_ == Source::kLoading) {
      Log(Level::kWarning, "cannot list a kind", {{"kind", info_.name}, {"error", problem}});
    } else {
      Report(source, problem);
    }
    return Backoff(retry_after);
  }

  milliseconds Backoff(int retry_after) {
    const milliseconds wait(std::uniform_int_distribution(backoff_.count() / 2, backoff_.count())(random_));
    backoff_ = std::min(backoff_ * 2, kLongestBackoff);
    return std::max<milliseconds>(wait, std::chrono::seconds(retry_after));
  }

  Watcher& watcher_;
  Client client_;
  const KindInfo& info_;
  std::stop_token stop_;
  std::minstd_rand random_{std::random_device()()};
  std::optional<Object> decoded_;
  std::set<uint64_t> unreadable_;
  std::string version_;  // Empty when a list is due.
  Source source_ = Source::kLoading;
  milliseconds backoff_ = kFirstBackoff;
};

Watcher::Watcher(const std::shared_ptr<Credentials>& credentials, Cache& cache, WatchOptions options)
    : cache_(cache), options_(std::move(options)) {
  cache_.EditQuietly([&](Store& store) {
    for (const Kind kind : options_.kinds) store.SetSource(kind, Source::kLoading);
  });
  cache_.PublishNow();
  for (const Kind kind : options_.kinds) {
    threads_.emplace_back(
        [this, credentials, kind](const std::stop_token& stop) { Reflector(*this, credentials, kind, stop).Run(); });
  }
  threads_.emplace_back([this, credentials](const std::stop_token& stop) { CheckPulse(credentials, stop); });
}

Watcher::~Watcher() {
  for (std::jthread& thread : threads_) thread.request_stop();  // All at once, since each may take a second to notice.
}

// A quiet watch looks the same as one whose packets are being dropped. An unanswered request tells them apart.
void Watcher::CheckPulse(const std::shared_ptr<Credentials>& credentials, const std::stop_token& stop) {
  Client client(credentials);
  const ApiRequest pulse{.path = "/version", .timeout_seconds = 5, .cancelled = [&] { return stop.stop_requested(); }};
  while (Sleep(stop, kPulse)) {
    if (client.Send(pulse).status == 0) ++outages_;
  }
}

bool IsLoaded(const Snapshot& snapshot) {
  return std::ranges::none_of(AllKinds(), [&](const KindInfo& info) {
    return (info.bounds_verdicts || info.kind == Kind::kPod) && snapshot.SourceOf(info.kind) == Source::kLoading;
  });
}

}  // namespace plimsoll
