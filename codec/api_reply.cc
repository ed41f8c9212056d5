#include "codec/api_reply.h"

#include <endian.h>

#include <cstring>
#include <protozero/varint.hpp>
#include <utility>

#include "codec/protobuf.h"
#include "model/error.h"

namespace plimsoll {
namespace {

void RefuseTooLarge(size_t bytes) {
  if (bytes > kMaxObjectBytes) throw InputError("an object from the API server is larger than 64 MiB");
}

// Offers `take` all that is unread for as long as it takes some. It returns how much it took.
template <typename Take>
void Drain(std::string& unread, std::string_view bytes, Take take) {
  std::string_view rest = unread.append(bytes);
  for (size_t taken = 0; !rest.empty() && (taken = take(rest)) > 0;) rest.remove_prefix(taken);
  unread.erase(0, unread.size() - rest.size());
  RefuseTooLarge(unread.size());
}

// How a length-delimited field opens, which all those of a list and of its wrapper are.
struct FieldHeader {
  uint64_t number = 0;
  uint64_t length = 0;
  size_t size = 0;  // Zero until all of the header has come.
};

FieldHeader ReadFieldHeader(std::string_view bytes) {
  const char* at = bytes.data();
  const char* const end = at + bytes.size();
  try {
    const uint64_t key = protozero::decode_varint(&at, end);
    if ((key & 7) != 2) throw InputError("not valid protobuf: a list has a field of the wrong type");
    const uint64_t length = protozero::decode_varint(&at, end);
    return {key >> 3, length, static_cast<size_t>(at - bytes.data())};
  } catch (const protozero::end_of_buffer_exception&) {
    return {};
  } catch (const protozero::exception& error) {
    throw InputError(std::string("not valid protobuf: ") + error.what());
  }
}

}  // namespace

void ListReader::Feed(std::string_view bytes) {
  if (encoding_ == Encoding::kJson) return FeedJson(bytes);
  Drain(unread_, bytes, [this](std::string_view rest) { return TakeProtobuf(rest); });
}

// A page has one list at its top level. Each item is cut out of it, and leaves a zero in its place.
void ListReader::FeedJson(std::string_view bytes) {
  constexpr int kItemDepth = 2;
  size_t start = 0;
  const auto keep_until = [&](size_t end, std::string& into) {
    into += bytes.substr(start, end - start);
    start = end;
  };
  for (size_t at = 0; at < bytes.size(); ++at) {
    const char byte = bytes[at];
    if (in_string_) {
      in_string_ = escaped_ || byte != '"';
      escaped_ = !escaped_ && byte == '\\';
    } else if (byte == '"') {
      in_string_ = true;
    } else if (byte == '{' || byte == '[') {
      if (depth_ == kItemDepth - 1) in_items_ = byte == '[';
      if (depth_++ == kItemDepth && in_items_) keep_until(at, page_);
    } else if ((byte == '}' || byte == ']') && --depth_ == kItemDepth && in_items_) {
      keep_until(at + 1, unread_);
      visit_(parser_.Parse(unread_));
      unread_.clear();
      page_ += '0';
    }
  }
  keep_until(bytes.size(), in_items_ && depth_ > kItemDepth ? unread_ : page_);
  RefuseTooLarge(std::max(unread_.size(), page_.size()));
}

// The wrapper's field 2 is the list, whose own fields are its metadata (1) and its items (2).
size_t ListReader::TakeProtobuf(std::string_view bytes) {
  if (!opened_) {
    if (bytes.size() < kProtobufMagic.size()) return 0;
    if (!bytes.starts_with(kProtobufMagic)) throw InputError("not valid protobuf: a list has no kind");
    opened_ = true;
    return kProtobufMagic.size();
  }
  const FieldHeader header = ReadFieldHeader(bytes);
  if (header.size == 0) return 0;
  const bool in_list = list_left_ > 0;
  if (!in_list && header.number == 2) {
    list_left_ = header.length;
    return header.size;
  }
  if (header.length > bytes.size() - header.size) return 0;
  const size_t taken = header.size + header.length;
  if (!in_list) return taken;
  if (taken > list_left_) throw InputError("not valid protobuf: an item runs past the end of its list");
  list_left_ -= taken;

  const std::string_view message = bytes.substr(header.size, header.length);
  if (header.number == 1) {
    MessageToJson(message, kListMetaSchema, item_);
    page_ = R"({"metadata":)" + item_ + "}";
  } else if (header.number == 2) {
    MessageToJson(message, kPodSchema, item_);
    visit_(parser_.Parse(item_));
  }
  return taken;
}

Value ListReader::Finish() {
  if (!unread_.empty() || list_left_ > 0) throw InputError("the list was cut short");
  return parser_.Parse(page_).Require("metadata");
}

void WatchReader::Feed(std::string_view bytes) {
  Drain(unread_, bytes,
        [this](std::string_view rest) { return encoding_ == Encoding::kJson ? TakeLine(rest) : TakeFrame(rest); });
}

size_t WatchReader::TakeLine(std::string_view bytes) {
  const size_t end = bytes.find('\n', std::exchange(searched_, 0));
  if (end == std::string_view::npos) {
    searched_ = bytes.size();
    return 0;
  }
  visit_(parser_.Parse(bytes.substr(0, end)));
  return end + 1;
}

size_t WatchReader::TakeFrame(std::string_view bytes) {
  uint32_t length = 0;
  if (bytes.size() < sizeof length) return 0;
  std::memcpy(&length, bytes.data(), sizeof length);
  length = be32toh(length);
  if (length > bytes.size() - sizeof length) return 0;
  MessageToJson(bytes.substr(sizeof length, length), kWatchEventSchema, event_);
  visit_(parser_.Parse(event_));
  return sizeof length + length;
}

std::string StatusMessage(std::string_view body) {
  std::string json(body);
  if (body.starts_with(kProtobufMagic)) WrappedToJson(body, json);
  JsonParser parser;
  return parser.Parse(json)["message"].Text();
}

}  // namespace plimsoll
