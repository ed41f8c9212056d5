#include <string>

#include "codec/api_reply.h"
#include "model/error.h"
#include "tests/fuzz/target.h"

namespace plimsoll {
namespace {

// What a reader delivers, up to any error, when `input` arrives `piece` bytes at a time.
template <typename Reader>
std::string Delivered(Encoding encoding, std::string_view input, size_t piece) {
  std::string delivered;
  Reader reader(encoding, [&](Value each) { delivered += each.Json(); });
  try {
    for (size_t at = 0; at < input.size(); at += piece) reader.Feed(input.substr(at, piece));
  } catch (const InputError&) {
    delivered += "refused";
  }
  return delivered;
}

}  // namespace

void Fuzz(std::string_view input) {
  for (const Encoding encoding : {Encoding::kJson, Encoding::kProtobuf}) {
    for (const auto delivered : {Delivered<ListReader>, Delivered<WatchReader>}) {
      Require(delivered(encoding, input, input.size()) == delivered(encoding, input, 7),
              "how the bytes are split changes nothing");
    }
  }
}

}  // namespace plimsoll
