// The API server's lists and watches, read as their bytes arrive, so that only one object is held at a time.
// Everything here throws InputError, and each Value lasts for the call that it is passed to.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "codec/json.h"

namespace plimsoll {

// Only pods are read from protobuf.
enum class Encoding : uint8_t { kJson, kProtobuf };

// Several times what etcd will store.
inline constexpr size_t kMaxObjectBytes = size_t{64} << 20;

// One page of a list.
class ListReader {
 public:
  ListReader(Encoding encoding, std::function<void(Value item)> visit)
      : encoding_(encoding), visit_(std::move(visit)) {}

  void Feed(std::string_view bytes);
  Value Finish();  // The page's `metadata`, valid while the reader is.

 private:
  void FeedJson(std::string_view bytes);
  size_t TakeProtobuf(std::string_view bytes);

  const Encoding encoding_;
  const std::function<void(Value)> visit_;
  JsonParser parser_;
  std::string unread_;  // The start of an item.
  std::string page_;    // As JSON, without its items.

  // Where JSON has reached.
  int depth_ = 0;
  bool in_items_ = false;
  bool in_string_ = false;
  bool escaped_ = false;

  // Where protobuf has reached.
  bool opened_ = false;
  size_t list_left_ = 0;  // Bytes of the list itself, inside its wrapper.
  std::string item_;
};

class WatchReader {
 public:
  // An event has a `type` and an `object`.
  WatchReader(Encoding encoding, std::function<void(Value event)> visit)
      : encoding_(encoding), visit_(std::move(visit)) {}

  void Feed(std::string_view bytes);

 private:
  size_t TakeLine(std::string_view bytes);
  size_t TakeFrame(std::string_view bytes);

  const Encoding encoding_;
  const std::function<void(Value)> visit_;
  JsonParser parser_;
  std::string unread_;
  size_t searched_ = 0;  // Of `unread_`, for the end of a line.
  std::string event_;
};

// The message of the Status with which a request was refused, in either encoding.
std::string StatusMessage(std::string_view body);

}  // namespace plimsoll
