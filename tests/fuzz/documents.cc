#include "codec/documents.h"

#include <string>

#include "codec/json.h"
#include "codec/object.h"
#include "codec/sanitise.h"
#include "codec/yaml_writer.h"
#include "model/error.h"
#include "tests/fuzz/target.h"

namespace plimsoll {
namespace {

void ReadBack(Kind kind, const std::string& json) {
  try {
    ForEachDocument(JsonToYaml(json), "dump", [&](Value object) {
      Require(DecodeObject(kind, object).has_value(), "a dumped object still matters");
    });
  } catch (const InputError& error) {
    Require(false, error.what());
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  try {
    RequestJson(input).root().Line();
  } catch (const InputError&) {  // Most inputs are YAML.
  }
  try {
    ForEachDocument(input, "input", [](Value document) {
      ForEachObject(document, [](Kind kind, Value object) {
        Require(object.Line() >= 1, "every object has a line");
        if (DecodeObject(kind, object)) ReadBack(kind, Sanitised(kind, object));
      });
    });
  } catch (const InputError& error) {
    Require(std::string_view(error.what()).starts_with("input:"), "an error names its file");
  }
}

}  // namespace plimsoll
