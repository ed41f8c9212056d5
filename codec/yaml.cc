#include "codec/yaml.h"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "codec/json.h"
#include "codec/tokens.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

// Aliases may add this many bytes, plus ten times the size of the input.
constexpr size_t kAliasAllowance = size_t{8} << 20;

std::string_view View(const yaml_char_t* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

std::string_view HintFor(int unexpected) {
  if (unexpected == '\t') return "; indent with spaces, not tabs";
  return unexpected == '`' ? "; remove the Markdown fence" : "";
}

class Converter {
 public:
  Converter(std::string_view yaml, const std::string& file)
      : yaml_(yaml), file_(file), alias_budget_(kAliasAllowance + 10 * yaml.size()) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(yaml.data()), yaml.size());
  }
  ~Converter() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  void Run(const std::function<void(std::string_view, int)>& visit) {
    while (Next() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      Next();
      const int first_line = line_ = EventLine();
      json_.clear();
      anchors_.clear();
      Node(0);
      visit(json_, first_line);
    }
  }

 private:
  int EventLine() const { return static_cast<int>(event_.start_mark.line) + 1; }

  [[noreturn]] void Fail(int line, std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", file_, line, problem));
  }

  yaml_event_type_t Next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (parser_.error == YAML_READER_ERROR) {
      const std::string_view before = yaml_.substr(0, parser_.problem_offset);
      Fail(static_cast<int>(std::ranges::count(before, '\n')) + 1,
           fmt::format("{}; save the file as UTF-8 text", parser_.problem));
    }
    const int next = parser_.buffer.pointer < parser_.buffer.last ? *parser_.buffer.pointer : 0;
    Fail(static_cast<int>(parser_.problem_mark.line) + 1,
         fmt::format("not valid YAML: {}{}{}{}", parser_.problem != nullptr ? parser_.problem : "out of memory",
                     parser_.context != nullptr ? " " : "", parser_.context != nullptr ? parser_.context : "",
                     HintFor(next)));
  }

  std::string OneLineFrom(size_t start) const {
    std::string text;
    std::remove_copy(json_.begin() + static_cast<ptrdiff_t>(start), json_.end(), std::back_inserter(text), '\n');
    return text;
  }

  void Spend(size_t bytes) {
    if (bytes > alias_budget_) Fail(EventLine(), "YAML aliases expand to more than 8 MiB plus ten times the file");
    alias_budget_ -= bytes;
  }

  std::string_view Scalar() const {
    return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
  }
  bool IsPlain() const { return event_.type == YAML_SCALAR_EVENT && event_.data.scalar.plain_implicit != 0; }

  // These are valid YAML, but the field that was meant would be silently missing.
  void RefuseStrayKey(std::string_view key) const {
    if (key.starts_with("//") || key.starts_with("/*")) Fail(EventLine(), "JSON has no comments; remove it or use #");
    if (key.find(kNoBreakSpace) != std::string_view::npos) {
      Fail(EventLine(), "a no-break space; replace it with a space");
    }
  }

  void Node(int depth, bool is_key = false) {
    if (depth >= kMaxNesting) Fail(EventLine(), fmt::format("YAML is nested deeper than {} levels", kMaxNesting));
    for (; line_ < EventLine(); ++line_) json_ += '\n';
    const size_t start = json_.size();
    std::string anchor;
    if (event_.type == YAML_ALIAS_EVENT) {
      Alias();
    } else if (event_.type == YAML_SCALAR_EVENT) {
      anchor = View(event_.data.scalar.anchor);
      const std::string_view text = Scalar();
      if (IsPlain() && (is_key || depth == 0)) RefuseStrayKey(text);
      if (!is_key && IsPlain() && (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL")) {
        json_ += "null";
      } else {
        AppendJsonString(json_, text);
      }
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = View(event_.data.sequence_start.anchor);
      Sequence(depth);
    } else {
      anchor = View(event_.data.mapping_start.anchor);
      Mapping(depth);
    }
    if (is_key && json_[start] != '"') Fail(line_, "a key must be text; is this a template that was not rendered?");
    if (anchor.empty()) return;
    Spend(json_.size() - start);
    anchors_[anchor] = OneLineFrom(start);
  }

  void Alias() {
    const std::string name(View(event_.data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) Fail(EventLine(), "no anchor named " + Quoted(name) + " comes before this alias");
    Spend(found->second.size());
    json_ += found->second;
  }

  void Sequence(int depth) {
    json_ += '[';
    for (bool first = true; Next() != YAML_SEQUENCE_END_EVENT; first = false) {
      if (!first) json_ += ',';
      Node(depth + 1);
    }
    json_ += ']';
  }

  void Mapping(int depth) {
    const size_t start = json_.size();
    json_ += '{';
    std::vector<std::string> merges;
    bool first = true;
    while (Next() != YAML_MAPPING_END_EVENT) {
      if (IsPlain() && Scalar() == "<<") {
        merges.push_back(Detached(depth));
        continue;
      }
      if (!std::exchange(first, false)) json_ += ',';
      Node(depth + 1, true);
      json_ += ':';
      Next();
      Node(depth + 1);
    }
    if (!merges.empty()) Merge(start, merges);
    json_ += '}';
  }

  // The next value, kept out of the output.
  std::string Detached(int depth) {
    const size_t start = json_.size();
    const int line = line_;
    Next();
    Node(depth + 1);
    std::string text = OneLineFrom(start);
    json_.resize(start);
    line_ = line;
    return text;
  }

  // Adds merged fields to the open map at `start`. Its own fields win, then those merged first.
  void Merge(size_t start, const std::vector<std::string>& merges) {
    const std::string own = json_.substr(start) + '}';
    Spend(own.size());
    std::set<std::string, std::less<>> keys;
    for (const auto& field : scratch_.Parse(own, file_, line_).Fields()) keys.emplace(field.first);
    const auto add = [&](Value map) {
      if (!map.IsMap()) Fail(line_, "the merge key << takes a map or a list of maps");
      for (const auto& [key, value] : map.Fields()) {
        if (!keys.emplace(key).second) continue;
        if (keys.size() > 1) json_ += ',';
        AppendJsonString(json_, key);
        json_ += ':' + value.Json();
      }
    };
    for (const std::string& text : merges) {
      const Value merged = scratch_.Parse(text, file_, line_);
      if (!merged.IsList()) {
        add(merged);
        continue;
      }
      for (const Value map : merged.Items()) add(map);
    }
  }

  std::string_view yaml_;
  const std::string& file_;
  size_t alias_budget_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::string json_;
  int line_ = 1;  // The line that `json_` has reached.
  std::map<std::string, std::string> anchors_;
  JsonParser scratch_;
};

}  // namespace

void ConvertYaml(std::string_view yaml, const std::string& file,
                 const std::function<void(std::string_view json, int first_line)>& visit) {
  Converter(yaml, file).Run(visit);
}

}  // namespace plimsoll
