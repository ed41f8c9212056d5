#include <absl/strings/ascii.h>

#include <algorithm>

#include "analyzers/capacity.h"
#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr size_t kLongestSelector = 8192;

bool IsLabelCharacter(char each) {
  return absl::ascii_isalnum(each) || each == '-' || each == '_' || each == '.' || each == '/';
}

class SelectorReader {
 public:
  explicit SelectorReader(std::string_view text) : text_(text), rest_(text) {}

  Requirements All() {
    Requirements requirements;
    if (AtEnd()) return requirements;
    requirements.push_back(One());
    while (Take(",")) requirements.push_back(One());
    if (!AtEnd()) Fail("a comma");
    return requirements;
  }

 private:
  Requirement One() {
    const bool negated = Take("!");
    std::string key = Word();
    if (key.empty()) Fail("a label");
    if (negated) return {key, Operator::kDoesNotExist};
    if (Take("!=")) return {key, Operator::kNotIn, {Word()}};
    if (Take("==") || Take("=")) return {key, Operator::kIn, {Word()}};
    if (Take("in")) return {key, Operator::kIn, List()};
    if (Take("notin")) return {key, Operator::kNotIn, List()};
    return {key, Operator::kExists};
  }

  std::vector<std::string> List() {
    if (!Take("(")) Fail("\"(\"");
    std::vector<std::string> values = {Word()};
    while (Take(",")) values.push_back(Word());
    if (!Take(")")) Fail("\")\"");
    return values;
  }

  void SkipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  bool AtEnd() {
    SkipSpaces();
    return rest_.empty();
  }

  bool Take(std::string_view token) {
    SkipSpaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string Word() {
    SkipSpaces();
    std::string word(rest_.begin(), std::ranges::find_if_not(rest_, IsLabelCharacter));
    rest_.remove_prefix(word.size());
    return word;
  }

  [[noreturn]] void Fail(const std::string& expected) const {
    throw InputError("the selector " + Quoted(text_) + " needs " + expected +
                     (rest_.empty() ? " at its end" : " before " + Quoted(rest_)));
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

Selector ParseLabelSelector(std::string_view text) {
  if (text.size() > kLongestSelector) throw InputError("the selector is longer than 8192 characters");
  return Selector(SelectorReader(text).All());
}

}  // namespace plimsoll
