#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <list>
#include <thread>

#include "model/error.h"
#include "server/http.h"

namespace plimsoll {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class RawClient {
 public:
  explicit RawClient(const HttpServer& server, const std::string& first_bytes = "") {
    const auto port = static_cast<uint16_t>(std::stoi(server.address().substr(server.address().rfind(':') + 1)));
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const timeval patience{.tv_sec = 30};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    Send(first_bytes);
  }
  ~RawClient() { close(socket_); }
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;

  void Send(const std::string& bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  // Until `end` has arrived or, with none, until the server closes.
  std::string Read(const std::string& end = "") const {
    std::string text;
    std::array<char, 1 << 16> block{};
    while (end.empty() || text.find(end) == std::string::npos) {
      const ssize_t count = recv(socket_, block.data(), block.size(), 0);
      if (count < 0 && errno == EAGAIN) return "(still open)";
      if (count <= 0) break;
      text.append(block.data(), count);
    }
    return text;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

HttpResponse Echo(const HttpRequest& request) {
  if (request.path == "/bad") throw InputError("the cause\r\nSet-Cookie: a");
  if (request.path == "/large") return {.body = std::string(32 << 20, 'x')};
  return {.body = "<" + request.body + ">"};
}

HttpServer Serve(HttpLimits limits) { return {{.address = "127.0.0.1:0", .limits = limits}, Echo}; }

std::string Header(size_t length, const std::string& fields = "") {
  return "POST / HTTP/1.1\r\n" + fields + "Content-Length: " + std::to_string(length) + "\r\n\r\n";
}
std::string Post(const std::string& body) { return Header(body.size()) + body; }
std::string Ask(const HttpServer& server, const std::string& body) {
  return RawClient(server, Header(body.size(), "Connection: close\r\n") + body).Read();
}

// For a change that the server makes in its own time.
bool Eventually(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 1000; ++tries, std::this_thread::sleep_for(10ms)) {
    if (holds()) return true;
  }
  return false;
}

TEST(HttpLimits, PipelinedRequestsAreAnsweredInOrder) {
  const HttpServer server = Serve({});
  std::string requests;
  for (int i = 0; i < 3000; ++i) requests += Post(std::to_string(i));
  const RawClient client(server);
  const std::jthread sender([&] { client.Send(requests + "nonsense\r\n\r\n" + Post("late")); });
  const std::string replies = client.Read();
  size_t at = 0;
  for (int i = 0; i < 3000; ++i) {
    ASSERT_NE(at = replies.find("<" + std::to_string(i) + ">", at), std::string::npos) << i;
  }
  EXPECT_THAT(replies.substr(at), testing::AllOf(HasSubstr("400 Bad Request"), testing::Not(HasSubstr("late"))));
}

TEST(HttpLimits, ARefusalReachesAClientThatIsStillSending) {
  const HttpServer server = Serve({.body = 1000});
  EXPECT_THAT(RawClient(server, Post(std::string(4 << 20, 'x'))).Read(),
              testing::AllOf(StartsWith("HTTP/1.1 413"), EndsWith("the body is larger than 1000 bytes\n")));
}

TEST(HttpLimits, ContinueIsSentOnlyForABodyThatWillBeTaken) {
  const HttpServer server = Serve({.body = 10});
  const RawClient client(server, Header(2, "Expect: 100-continue\r\n"));
  EXPECT_EQ(client.Read("\r\n\r\n"), "HTTP/1.1 100 Continue\r\n\r\n");
  client.Send("ok");
  EXPECT_THAT(client.Read(">"), EndsWith("<ok>"));
  EXPECT_THAT(RawClient(server, Header(11, "Expect: 100-continue\r\n")).Read(), StartsWith("HTTP/1.1 413"));
}

TEST(HttpLimits, SlowAndIdleClientsRunOutOfTimeWithoutDelayingOthers) {
  const HttpServer server = Serve({.exchange = 1s, .idle = 1s});
  const RawClient silent(server);
  const RawClient idle(server, Post("once"));
  const RawClient dripping(server, Header(1'000'000));
  const std::jthread drip([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(50ms)) dripping.Send("x");
  });
  EXPECT_THAT(Ask(server, "prompt"), EndsWith("<prompt>"));
  EXPECT_THAT(dripping.Read(), StartsWith("HTTP/1.1 408"));
  EXPECT_THAT(idle.Read(), EndsWith("<once>"));
  EXPECT_EQ(silent.Read(), "");
}

TEST(HttpLimits, OneConnectionTooManyClosesTheQuietest) {
  const HttpServer server = Serve({.connections = 4});
  std::list<RawClient> clients;
  for (int i = 0; i < 4; ++i) clients.emplace_back(server, Post("a")).Read(">");
  clients.front().Send(Post("b"));
  clients.front().Read(">");
  EXPECT_THAT(Ask(server, "new"), EndsWith("<new>"));
  EXPECT_EQ(std::next(clients.begin())->Read(), "");
  clients.front().Send(Post("c"));
  EXPECT_THAT(clients.front().Read(">"), EndsWith("<c>"));
}

TEST(HttpLimits, LargeBodiesAndUnreadRepliesShareOneAllowanceThatSmallOnesIgnore) {
  const HttpServer server = Serve({.all_bodies = 1500, .small_body = 200, .exchange = 60s});
  const std::string large(1000, 'x');
  const auto is_refused = [&] { return Ask(server, large).starts_with("HTTP/1.1 503"); };
  for (const std::string& stalled :
       {Header(1001) + large, "GET /" + large, std::string("GET /large HTTP/1.1\r\n\r\n")}) {
    {
      const RawClient holder(server, stalled);
      EXPECT_THAT(Ask(server, "small"), EndsWith("<small>"));
      EXPECT_TRUE(Eventually(is_refused));
      EXPECT_THAT(Ask(server, "small"), EndsWith("<small>"));
    }
    EXPECT_TRUE(Eventually(std::not_fn(is_refused)));
  }
}

TEST(HttpLimits, AnErrorsTextCannotBecomeAHeader) {
  const HttpServer server = Serve({});
  EXPECT_THAT(RawClient(server, "GET /bad HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").Read(),
              testing::AllOf(StartsWith("HTTP/1.1 400"), EndsWith("\r\n\r\nthe cause??Set-Cookie: a\n")));
}

TEST(HttpLimits, ARefusalAfterHeadStillHasItsBody) {
  const HttpServer server = Serve({});
  EXPECT_THAT(RawClient(server, "HEAD / HTTP/1.1\r\n\r\n\x01\r\n\r\n").Read(),
              testing::AllOf(HasSubstr("Content-Length: 2\r\n\r\nHTTP/1.1 400"), HasSubstr("not valid HTTP")));
}

}  // namespace
}  // namespace plimsoll
