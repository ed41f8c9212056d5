#pragma once

#include <string>
#include <vector>

#include "codec/value.h"
#include "model/object.h"
#include "webhook/admission.h"

namespace plimsoll {

// Where in a manifest the fields are that findings are about. It outlives the parsed document.
class ManifestLines {
 public:
  ManifestLines() = default;
  ManifestLines(Kind kind, Value object);

  int object() const { return object_; }

  // The line to edit; the object's own if no field stands out.
  int LineOf(const Finding& finding) const;

 private:
  enum class Part : uint8_t { kLabel, kSelector, kNodeName, kToleration, kRequest, kShape };
  struct Field {
    Part part;
    std::string key;
    int line = 0;
    int64_t milli = 0;  // Of a request.
  };

  void AddPod(Value pod);
  void AddRequests(Value resources);

  int object_ = 0;
  std::vector<Field> fields_;
};

}  // namespace plimsoll
