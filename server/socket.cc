#include "server/socket.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <memory>
#include <system_error>

#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

struct Address {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

  bool IsLoopback() const {
    if (storage.ss_family == AF_INET) {
      return ntohl(reinterpret_cast<const sockaddr_in&>(storage).sin_addr.s_addr) >> 24 == 127;
    }
    const in6_addr& address = reinterpret_cast<const sockaddr_in6&>(storage).sin6_addr;
    return storage.ss_family == AF_INET6 &&
           (IN6_IS_ADDR_LOOPBACK(&address) || (IN6_IS_ADDR_V4MAPPED(&address) && address.s6_addr[12] == 127));
  }

  std::string Text() {
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    getnameinfo(get(), size, host.data(), host.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
    return storage.ss_family == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                                         : fmt::format("{}:{}", host.data(), port.data());
  }
};

void SetOption(int descriptor, int level, int option, int value) {
  setsockopt(descriptor, level, option, &value, sizeof value);
}

// A descriptor, or -1 with `why`.
int Bind(const std::string& host, const std::string& port, std::string& why) {
  const addrinfo hints{.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &found); error != 0) {
    why = gai_strerror(error);
    return -1;
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owned(found, freeaddrinfo);
  const int descriptor = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  SetOption(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
  if (found->ai_family == AF_INET6) SetOption(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (descriptor >= 0 && bind(descriptor, found->ai_addr, found->ai_addrlen) == 0 &&
      listen(descriptor, SOMAXCONN) == 0) {
    return descriptor;
  }
  why = std::generic_category().message(errno);
  close(descriptor);
  return -1;
}

}  // namespace

Listener Listen(const std::string& address) {
  const size_t colon = address.rfind(':');
  const std::string port = address.substr(colon + 1);
  uint16_t number = 0;
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), number);
  if (colon == std::string::npos || error != std::errc() || *end != '\0') {
    throw InputError(Quoted(address) + " is not HOST:PORT");
  }
  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  std::string why;
  int descriptor = Bind(host.empty() ? "::" : host, port, why);
  if (descriptor < 0 && host.empty()) descriptor = Bind("0.0.0.0", port, why);  // IPv6 may be turned off.
  if (descriptor < 0) throw InputError(fmt::format("cannot listen on {}: {}", Quoted(address), why));
  Address bound;
  getsockname(descriptor, bound.get(), &bound.size);
  return {descriptor, bound.Text()};
}

Socket::Socket(int descriptor, SSL_CTX* tls) : descriptor_(descriptor) {
  SetOption(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
  Address peer;
  from_loopback_ = getpeername(descriptor, peer.get(), &peer.size) == 0 && peer.IsLoopback();
  if (tls == nullptr) return;
  tls_ = SSL_new(tls);
  if (tls_ == nullptr) throw std::bad_alloc();
  SSL_set_fd(tls_, descriptor);
  SSL_set_accept_state(tls_);
}

Socket::~Socket() {
  SSL_free(tls_);
  close(descriptor_);
}

Socket::Result Socket::Finish(int64_t returned, Wait if_blocked) {
  if (returned > 0) return {.bytes = static_cast<size_t>(returned)};
  if (tls_ == nullptr) {
    return {.wait = returned < 0 && (errno == EAGAIN || errno == EINTR) ? if_blocked : Wait::kClosed};
  }
  const int error = SSL_get_error(tls_, static_cast<int>(returned));
  if (error == SSL_ERROR_WANT_READ) return {.wait = Wait::kToRead};
  if (error == SSL_ERROR_WANT_WRITE) return {.wait = Wait::kToWrite};
  ERR_clear_error();  // The queue belongs to the thread, and would be blamed on its next connection.
  return {.wait = Wait::kClosed};
}

Socket::Result Socket::Read(std::span<char> into) {
  return Finish(tls_ != nullptr ? SSL_read(tls_, into.data(), static_cast<int>(into.size()))
                                : read(descriptor_, into.data(), into.size()),
                Wait::kToRead);
}

Socket::Result Socket::Write(std::string_view bytes) {
  bytes = bytes.substr(0, size_t{1} << 20);
  return Finish(tls_ != nullptr ? SSL_write(tls_, bytes.data(), static_cast<int>(bytes.size()))
                                : write(descriptor_, bytes.data(), bytes.size()),
                Wait::kToWrite);
}

void Socket::EndWriting() {
  if (tls_ != nullptr) SSL_shutdown(tls_);
  ERR_clear_error();
  shutdown(descriptor_, SHUT_WR);
}

bool Socket::HasBuffered() const { return tls_ != nullptr && SSL_has_pending(tls_) == 1; }

bool Socket::ClientVerified() const {
  return tls_ != nullptr && SSL_get0_peer_certificate(tls_) != nullptr && SSL_get_verify_result(tls_) == X509_V_OK;
}

}  // namespace plimsoll
