#include "codec/yaml_writer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "codec/json.h"

namespace plimsoll {
namespace {

// The emitter quotes what would break the syntax, but knows nothing of types.
bool IsSurelyText(std::string_view text) {
  constexpr std::array kWords = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  const auto spells = [&](const char* word) { return absl::EqualsIgnoreCase({text.data(), text.size()}, word); };
  return !text.empty() && absl::ascii_isalpha(text[0]) && (text.size() > 5 || std::ranges::none_of(kWords, spells));
}

class Writer {
 public:
  explicit Writer(std::string& out) {
    const auto append = [](void* to, unsigned char* bytes, size_t size) {
      static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(bytes), size);
      return 1;
    };
    yaml_emitter_initialize(&emitter_);
    yaml_emitter_set_output(&emitter_, append, &out);
    yaml_emitter_set_width(&emitter_, -1);
  }
  ~Writer() { yaml_emitter_delete(&emitter_); }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  void Document(Value root) {
    Emit(yaml_stream_start_event_initialize, YAML_UTF8_ENCODING);
    Emit(yaml_document_start_event_initialize, nullptr, nullptr, nullptr, 1);
    Node(root);
    Emit(yaml_document_end_event_initialize, 1);
    Emit(yaml_stream_end_event_initialize);
  }

 private:
  template <typename Initialize, typename... Arguments>
  void Emit(Initialize initialize, Arguments... arguments) {
    yaml_event_t event;
    if (initialize(&event, arguments...) == 0 || yaml_emitter_emit(&emitter_, &event) == 0) {
      throw std::runtime_error("cannot write YAML");
    }
  }

  void Scalar(std::string_view text, bool plain) {
    Emit(yaml_scalar_event_initialize, nullptr, nullptr, reinterpret_cast<const yaml_char_t*>(text.data()),
         static_cast<int>(text.size()), 1, 1, plain ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE);
  }

  void Node(Value value) {
    if (value.IsMap()) {
      Emit(yaml_mapping_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_MAPPING_STYLE);
      for (const auto& [key, field] : value.Fields()) {
        Scalar(key, IsSurelyText(key));
        Node(field);
      }
      Emit(yaml_mapping_end_event_initialize);
    } else if (value.IsList()) {
      Emit(yaml_sequence_start_event_initialize, nullptr, nullptr, 1, YAML_BLOCK_SEQUENCE_STYLE);
      for (const Value item : value.Items()) Node(item);
      Emit(yaml_sequence_end_event_initialize);
    } else if (value.IsString()) {
      Scalar(value.View(), IsSurelyText(value.View()));
    } else {
      Scalar(value.Json(), true);
    }
  }

  yaml_emitter_t emitter_{};
};

}  // namespace

std::string JsonToYaml(std::string_view json) {
  JsonParser parser;
  std::string yaml;
  Writer(yaml).Document(parser.Parse(json));
  return yaml;
}

}  // namespace plimsoll
