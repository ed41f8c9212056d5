#include "codec/protobuf.h"

#include <absl/time/time.h>
#include <simdjson.h>

#include <algorithm>
#include <protozero/pbf_reader.hpp>

#include "codec/json.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;
using Type = ProtoField::Type;

std::string_view TakeBytes(pbf_reader& reader) {
  const protozero::data_view bytes = reader.get_view();
  return {bytes.data(), bytes.size()};
}

// One string or message inside `message`; empty if it is not there.
std::string_view BytesAt(std::string_view message, uint32_t number) {
  pbf_reader reader(message.data(), message.size());
  return reader.next(number, pbf_wire_type::length_delimited) ? TakeBytes(reader) : std::string_view();
}

// What JSON puts around a run of entries of this type; nothing for a field that does not repeat.
std::string_view Brackets(Type type) {
  if (type == Type::kTexts || type == Type::kMessages) return "[]";
  return type == Type::kTextMap || type == Type::kQuantityMap ? "{}" : "";
}

void AppendFields(std::string_view message, ProtoSchema schema, std::string& json);

void AppendMessage(std::string_view message, ProtoSchema schema, std::string& json) {
  AppendFields(message, schema, json += '{');
  json += '}';
}

void AppendWrapped(std::string_view wrapped, std::string& json) {
  if (!wrapped.starts_with(kProtobufMagic)) throw InputError("not valid protobuf: an object has no kind");
  wrapped.remove_prefix(kProtobufMagic.size());
  const std::string_view kind = BytesAt(BytesAt(wrapped, 1), 2);
  if (kind != "Pod" && kind != "Status") throw InputError("cannot read " + Quoted(kind) + " from protobuf");
  AppendMessage(BytesAt(wrapped, 2), kind == "Pod" ? kPodSchema : kStatusSchema, json);
}

void AppendTime(std::string_view message, std::string& json) {
  pbf_reader reader(message.data(), message.size());
  const absl::Time time = absl::FromUnixSeconds(reader.next(1, pbf_wire_type::varint) ? reader.get_int64() : 0);
  AppendJsonString(json, absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone()));
}

void AppendValue(const ProtoField& field, std::string_view bytes, int64_t number, std::string& json) {
  switch (field.type) {
    case Type::kText:
    case Type::kTexts:
      return AppendJsonString(json, bytes);
    case Type::kInteger:
      json += std::to_string(number);
      return;
    case Type::kBool:
      json += number != 0 ? "true" : "false";
      return;
    case Type::kTime:
      return AppendTime(bytes, json);
    case Type::kMessage:
    case Type::kMessages:
      return AppendMessage(bytes, {field.first, field.count}, json);
    case Type::kInlined:
      return AppendFields(bytes, {field.first, field.count}, json);
    case Type::kWrapped:
      return AppendWrapped(bytes, json);
    case Type::kTextMap:
    case Type::kQuantityMap:
      AppendJsonString(json, BytesAt(bytes, 1));
      const std::string_view value = BytesAt(bytes, 2);
      return AppendJsonString(json += ':', field.type == Type::kTextMap ? value : BytesAt(value, 1));
  }
}

// The API server writes the entries of a repeated field one after another.
void AppendFields(std::string_view message, ProtoSchema schema, std::string& json) {
  const ProtoField* open = nullptr;
  const auto close = [&] {
    if (open != nullptr) json += Brackets(std::exchange(open, nullptr)->type)[1];
  };
  for (pbf_reader reader(message.data(), message.size()); reader.next();) {
    const auto found = std::ranges::find(schema, reader.tag(), &ProtoField::number);
    if (found == schema.end()) {
      reader.skip();
      continue;
    }
    const ProtoField& field = *found;
    const bool numeric = field.type == Type::kInteger || field.type == Type::kBool;
    if (!reader.has_wire_type(numeric ? pbf_wire_type::varint : pbf_wire_type::length_delimited)) {
      throw InputError("not valid protobuf: " + Quoted(field.name) + " has the wrong type");
    }
    const int64_t number = numeric ? reader.get_int64() : 0;
    const std::string_view bytes = numeric ? std::string_view() : TakeBytes(reader);
    // Protobuf writes these even when they are unset.
    if (bytes.empty() && (field.type == Type::kText || field.type == Type::kTime)) continue;

    if (open != &field) close();
    if (field.type != Type::kInlined) NextJsonItem(json);
    if (field.type != Type::kInlined && open == nullptr) {
      json.append("\"").append(field.name).append("\":");
      if (const std::string_view brackets = Brackets(field.type); !brackets.empty()) {
        json += brackets[0];
        open = &field;
      }
    }
    AppendValue(field, bytes, number, json);
  }
  close();
}

template <typename Append>
void Convert(std::string& json, Append append) {
  json.clear();
  try {
    append();
  } catch (const protozero::exception& error) {
    throw InputError(std::string("not valid protobuf: ") + error.what());
  }
  // An annotation may hold any bytes, and one such pod must not make all of them unreadable.
  if (simdjson::validate_utf8(json.data(), json.size())) return;
  std::ranges::replace_if(
      json, [](unsigned char byte) { return byte >= 0x80; }, '?');
}

}  // namespace

void MessageToJson(std::string_view message, ProtoSchema schema, std::string& json) {
  Convert(json, [&] { AppendMessage(message, schema, json); });
}

void WrappedToJson(std::string_view wrapped, std::string& json) {
  Convert(json, [&] { AppendWrapped(wrapped, json); });
}

}  // namespace plimsoll
