// Non-blocking TCP, with or without TLS. Private to server/.
#pragma once

#include <openssl/types.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace plimsoll {

struct Listener {
  int descriptor = -1;
  std::string address;
};

Listener Listen(const std::string& address);  // Throws InputError.

class Socket {
 public:
  enum class Wait : uint8_t { kNothing, kToRead, kToWrite, kClosed };
  struct Result {
    size_t bytes = 0;
    Wait wait = Wait::kNothing;
  };

  Socket(int descriptor, SSL_CTX* tls);  // Owns the descriptor. `tls` may be null.
  ~Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;

  Result Read(std::span<char> into);
  Result Write(std::string_view bytes);
  void EndWriting();

  bool HasBuffered() const;  // Bytes that TLS has read ahead, of which the event loop knows nothing.
  bool FromLoopback() const { return from_loopback_; }
  bool ClientVerified() const;

 private:
  Result Finish(int64_t returned, Wait if_blocked);

  int descriptor_;
  SSL* tls_ = nullptr;
  bool from_loopback_ = false;
};

}  // namespace plimsoll
