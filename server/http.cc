#include "server/http.h"

#include <event2/event.h>
#include <event2/thread.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <list>
#include <thread>

#include "server/connection.h"

namespace plimsoll {
namespace {

using Event = std::unique_ptr<event, decltype(&event_free)>;

// One thread and the connections that it serves.
class Loop {
 public:
  explicit Loop(HttpContext& context)
      : context_(context), most_(std::max<size_t>(context.options.limits.connections / context.options.threads, 1)) {
    constexpr timeval kSweepPeriod{0, 250'000};
    event_add(sweep_.get(), &kSweepPeriod);
    thread_ = std::jthread([this] { event_base_dispatch(base_.get()); });
  }
  ~Loop() {
    Finish();
    thread_.join();
  }

  event_base* base() { return base_.get(); }

  // Both may be called from any thread.
  void Adopt(int descriptor) {
    const std::lock_guard lock(mutex_);
    arrivals_.push_back(descriptor);
    event_active(wake_.get(), 0, 0);
  }
  void Finish() {
    finishing_ = true;
    event_active(wake_.get(), 0, 0);
  }

 private:
  struct Client {
    Client(Loop& owner, int descriptor)
        : loop(owner),
          connection(owner.context_, descriptor),
          readable(event_new(owner.base(), descriptor, EV_READ | EV_PERSIST, OnReady, this), event_free),
          writable(event_new(owner.base(), descriptor, EV_WRITE | EV_PERSIST, OnReady, this), event_free) {}

    Loop& loop;
    HttpConnection connection;
    Event readable;
    Event writable;
    Socket::Wait waiting = Socket::Wait::kNothing;
    std::list<Client>::iterator position;
  };

  static void OnReady(int /*descriptor*/, short /*events*/, void* data) {
    Client& client = *static_cast<Client*>(data);
    const Socket::Wait wait = client.connection.Advance(client.loop.scratch_);
    if (wait == Socket::Wait::kClosed) {
      client.loop.clients_.erase(client.position);
    } else {
      Await(client, wait);
    }
  }

  static void Await(Client& client, Socket::Wait wait) {
    if (std::exchange(client.waiting, wait) == wait) return;
    event_del((wait == Socket::Wait::kToRead ? client.writable : client.readable).get());
    event_add((wait == Socket::Wait::kToRead ? client.readable : client.writable).get(), nullptr);
  }

  void TakeArrivals() {
    std::vector<int> arrivals;
    {
      const std::lock_guard lock(mutex_);
      arrivals.swap(arrivals_);
    }
    for (const int descriptor : arrivals) {
      if (clients_.size() >= most_) {
        clients_.erase(
            std::ranges::min_element(clients_, {}, [](const Client& each) { return each.connection.last_active(); }));
      }
      Client& client = clients_.emplace_front(*this, descriptor);
      client.position = clients_.begin();
      Await(client, Socket::Wait::kToRead);
    }
    if (finishing_) Sweep();
  }

  void Sweep() {
    const auto now = HttpConnection::Clock::now();
    const bool finishing = finishing_;
    // A connection that was active a moment ago may have a request on its way.
    const auto at_rest = [&](const HttpConnection& each) {
      return !each.IsBusy() && now - each.last_active() > std::chrono::milliseconds(200);
    };
    clients_.remove_if(
        [&](Client& each) { return each.connection.Expire(now) || (finishing && at_rest(each.connection)); });
    if (finishing && clients_.empty()) event_base_loopbreak(base());
  }

  template <void (Loop::*Method)()>
  Event NewEvent(short flags) {
    const auto call = [](int /*descriptor*/, short /*events*/, void* self) { (static_cast<Loop*>(self)->*Method)(); };
    return {event_new(base(), -1, flags, call, this), event_free};
  }

  HttpContext& context_;
  const size_t most_;
  std::unique_ptr<event_base, decltype(&event_base_free)> base_{event_base_new(), event_base_free};
  Event wake_ = NewEvent<&Loop::TakeArrivals>(0);
  Event sweep_ = NewEvent<&Loop::Sweep>(EV_PERSIST);
  std::list<Client> clients_;
  std::array<char, 1 << 14> scratch_{};  // TLS gives one record at a time, and none is larger.
  std::mutex mutex_;
  std::vector<int> arrivals_;
  std::atomic<bool> finishing_ = false;
  std::jthread thread_;
};

void PrepareProcess() {
  evthread_use_pthreads();
  std::signal(SIGPIPE, SIG_IGN);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 8192));
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

class HttpServer::Impl {
 public:
  Impl(HttpOptions options, HttpHandler handler)
      : context{std::move(options), std::move(handler)}, listener(Listen(context.options.address)) {
    static std::once_flag once;
    std::call_once(once, PrepareProcess);
    for (int i = 0; i < context.options.threads; ++i) loops_.push_back(std::make_unique<Loop>(context));
    const auto accept = [](int /*descriptor*/, short /*events*/, void* self) { static_cast<Impl*>(self)->Accept(); };
    accepting_.reset(event_new(loops_[0]->base(), listener.descriptor, EV_READ | EV_PERSIST, accept, this));
    event_add(accepting_.get(), nullptr);
  }

  ~Impl() {
    context.draining = true;
    accepting_.reset();
    Accept();  // Closing the listener would reset the connections that wait in its queue.
    close(listener.descriptor);
    for (const auto& loop : loops_) loop->Finish();
  }

  HttpContext context;
  const Listener listener;

 private:
  void Accept() {
    for (int accepted = 0; accepted < 64; ++accepted) {
      const int descriptor = accept4(listener.descriptor, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (descriptor < 0) return;
      loops_[next_loop_++ % loops_.size()]->Adopt(descriptor);
    }
  }

  std::vector<std::unique_ptr<Loop>> loops_;
  size_t next_loop_ = 0;
  Event accepting_{nullptr, event_free};
};

HttpServer::HttpServer(HttpOptions options, HttpHandler handler)
    : impl_(std::make_unique<Impl>(std::move(options), std::move(handler))) {}
HttpServer::~HttpServer() = default;

const std::string& HttpServer::address() const { return impl_->listener.address; }
void HttpServer::Drain() { impl_->context.draining = true; }

}  // namespace plimsoll
