// Kubernetes' protobuf becomes JSON, so that one decoder serves both. Private to codec/.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace plimsoll {

// An object that stands alone opens with this, and is wrapped in a message that names its kind.
inline constexpr std::string_view kProtobufMagic{"k8s\0", 4};

// One field to keep. Its number and name are those in the API's generated.proto.
struct ProtoField {
  enum class Type : uint8_t {
    kText,
    kInteger,
    kBool,
    kTime,
    kMessage,
    kInlined,  // A message whose fields JSON puts in its parent.
    kWrapped,  // A pod or a Status that stands alone.
    kTexts,
    kMessages,
    kTextMap,
    kQuantityMap,
  };

  uint32_t number = 0;
  std::string_view name;
  Type type = Type::kText;
  const ProtoField* first = nullptr;  // A message's own fields.
  size_t count = 0;
};
using ProtoSchema = std::span<const ProtoField>;

// codec/protobuf_schemas.cc
extern const ProtoSchema kPodSchema;
extern const ProtoSchema kStatusSchema;
extern const ProtoSchema kListMetaSchema;
extern const ProtoSchema kWatchEventSchema;

// Both replace `json` with the fields that the schema keeps, and throw InputError.
void MessageToJson(std::string_view message, ProtoSchema schema, std::string& json);
void WrappedToJson(std::string_view wrapped, std::string& json);

}  // namespace plimsoll
