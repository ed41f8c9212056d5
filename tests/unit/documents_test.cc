#include "codec/documents.h"

#include <gmock/gmock.h>

#include "codec/json.h"
#include "codec/yaml_writer.h"
#include "tests/unit/support.h"

namespace plimsoll {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string Read(const std::string& text) {
  std::string json;
  ForEachDocument(text, "f", [&](Value document) { json += document.Json(); });
  return json;
}

std::string ErrorIn(const std::string& text) {
  return ErrorFrom([&] { Read(text); });
}

std::string Utf16(const std::string& ascii, bool little_endian) {
  std::string wide = little_endian ? "\xFF\xFE" : "\xFE\xFF";
  for (const char each : ascii) wide += little_endian ? std::string{each, '\0'} : std::string{'\0', each};
  return wide;
}

TEST(Documents, ReadTheSameHoweverTheyWereSaved) {
  const std::string plain = "a: 1\nb:\n  c: x\n";
  for (const std::string& text : std::vector<std::string>{
           plain,
           "a: 1\r\nb:\r\n  c: x\r\n",
           "a: 1\rb:\r  c: x",
           "\xEF\xBB\xBF" + plain,
           "# one\n---\n\xEF\xBB\xBF" + plain,
           Utf16(plain, true),
           Utf16(plain, false),
           Utf16(R"({"a": "1", "b": {"c": "x"}})", true),
           "%YAML 1.1\n---\n# nothing\n---\na: '1' # one\nb: {c: \"x\"}\n...\n---\n",
           "{a: 1, b: {c: x},}",
           "\xEF\xBB\xBF{\r\n\t\"a\": \"1\",\r\n\t\"b\": {\"c\": \"x\"}\r\n}",
           "a: !!str 1\nb:\n  c: >-\n    x\n",
       }) {
    EXPECT_EQ(Read(text), R"({"a":"1","b":{"c":"x"}})") << text;
  }
}

TEST(Documents, KeepNumbersAsTheyWereTyped) {
  EXPECT_EQ(Read("[1.10, 007, 1e3, no, 'null', null, ~]\n# YAML"), R"(["1.10","007","1e3","no","null",null,null])");
}

TEST(Documents, MayBeJsonObjectsOneAfterAnother) { EXPECT_EQ(Read("{\"a\":1}\n{\"a\":2}{}"), R"({"a":1}{"a":2}{})"); }

TEST(Documents, ExpandAnchorsAndMergeKeysWithOwnFieldsFirst) {
  EXPECT_EQ(Read("- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {<<: [*x, *y], a: 3}\n- {<<: *y}\n- *x"),
            R"([{"a":"1","b":"1"},{"b":"2","c":"2"},{"a":"3","b":"1","c":"2"},{"b":"2","c":"2"},{"a":"1","b":"1"}])");
}

TEST(Documents, ThatAreBrokenOrAmbiguousNameTheLineAndTheCause) {
  const std::tuple<std::string, const char*, const char*> cases[] = {
      {"a:\n\tb: 1", "f:2: ", "indent with spaces"},
      {"```yaml\na: 1\n```", "f:1: ", "Markdown fence"},
      {"a:\n\xC2\xA0\xC2\xA0"
       "b: 1",
       "f:2: ", "no-break space"},
      {"a:\xC2\xA0"
       "1",
       "f:1: ", "no-break space"},
      {"{\n// \"a\": 1,\n\"b\": 2}", "f:2: ", "JSON has no comments"},
      {"a: 1\nb: caf\xE9\n", "f:2: ", "UTF-8"},
      {"a: 1\nb: 2\na: 3", "f:3: a: ", "also set on line 1"},
      {"{\"a\": 1,\n\"a\": 2}", "f:2: a: ", "also set on line 1"},
      {"a: 1\nb: {{ .Values.b }}", "f:2: ", "not rendered"},
      {"a: &x 1\n---\nb: *x", "f:3: ", "no anchor named \"x\""},
      {"a: &x [*x]", "f:1: ", "no anchor"},
      {"a: 1\n<<: 2", "f:", "takes a map"},
      {"{\"a\": [1,\n2", "f:", "not valid YAML"},
  };
  for (const auto& [text, where, cause] : cases) {
    EXPECT_THAT(ErrorIn(text), testing::AllOf(StartsWith(where), HasSubstr(cause))) << text;
  }
}

TEST(Documents, AreRefusedPastTheNestingLimit) {
  const auto nested = [](size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_EQ(Read(nested(kMaxNesting)), nested(kMaxNesting));
  EXPECT_EQ(Read("---\n" + nested(kMaxNesting)), nested(kMaxNesting));
  EXPECT_THAT(ErrorIn("---\n" + nested(kMaxNesting + 1)), HasSubstr("deeper than 256"));
  EXPECT_THAT(ErrorIn(nested(100'000)), HasSubstr("deeper than 256"));
}

TEST(Documents, AreRefusedWhenAliasesMultiply) {
  std::string text = "- &a0 [x, x, x, x]\n";
  for (int i = 1; i < 30; ++i) {
    const std::string last = "*a" + std::to_string(i - 1);
    text.append("- &a" + std::to_string(i) + " [").append(last).append(", ").append(last).append("]\n");
  }
  EXPECT_THAT(ErrorIn(text), HasSubstr("aliases expand"));
}

TEST(Values, NameTheirFileLineAndField) {
  const auto read = [](Value root) {
    for (const Value item : root["a"].Items()) item["b"].Amount();
  };
  for (const char* text : {"---\n---\na:\n- b: 1\n- b: 4GB",
                           "{}\n{\"n\": -1.5, \"t\": true,\n\"a\": [\n{\"b\": 1},\n{\"b\": \"4GB\"}]}"}) {
    EXPECT_THAT(ErrorFrom([&] { ForEachDocument(text, "f", read); }),
                StartsWith("f:5: a[1].b: \"4GB\" is not a quantity"));
  }
}

TEST(Values, ConvertScalarsButNotStructures) {
  JsonParser parser;
  const Value root =
      parser.Parse(R"({"half": 0.5, "two": "2", "yes": "Yes", "list": [], "none": null, "day": "1970-01-02"})");
  EXPECT_EQ(root["half"].Amount().milli, 500);
  EXPECT_EQ(root["two"].Integer(), 2);
  EXPECT_TRUE(root["yes"].Bool());
  EXPECT_EQ(root["none"]["deeper"].Integer(7), 7);
  EXPECT_EQ(root["day"].Time(), 86400);
  EXPECT_EQ(ErrorFrom([&] { root["half"].Integer(); }), "half: \"0.5\" is not a whole number in range");
  EXPECT_EQ(ErrorFrom([&] { root["list"].View(); }), "list: expected a single value, not a list");
  EXPECT_EQ(ErrorFrom([&] { root["two"].Items(); }), "two: expected a list");
}

TEST(RequestBodies, AreRefusedBeforeTheyCostMemory) {
  const auto error_in = [](const std::string& json) { return ErrorFrom([&] { RequestJson{json}; }); };
  std::string zeros = "[0";
  for (size_t i = 0; i < kMaxRequestValues; ++i) zeros += ",0";
  EXPECT_THAT(error_in(zeros + "]"), HasSubstr("more than 1000000 values"));
  EXPECT_THAT(error_in(std::string(2 << 20, ',')), HasSubstr("separators"));
  EXPECT_THAT(error_in(std::string(2 << 20, '[')), HasSubstr("deeper than 256"));
  const std::string large = '"' + std::string(2 << 20, ',') + '"';
  for (int i = 0; i < 2; ++i) EXPECT_EQ(RequestJson(large).root().View().size(), 2 << 20);
}

TEST(YamlOutput, QuotesTextThatLooksLikeAnythingElse) {
  EXPECT_EQ(JsonToYaml(R"({"on": ["No", "1e3", "", "~", "plain", 1, true, null], "<<": {}})"),
            "\"on\":\n- \"No\"\n- \"1e3\"\n- \"\"\n- \"~\"\n- plain\n- 1\n- true\n- null\n\"<<\": {}\n");
}

TEST(YamlOutput, ReadsBackWhateverTheTextHolds) {
  std::string json = "[\"\"";
  for (const char* text :
       {"a: b", "a #b", "a\n---\nb: c", "a\x1b[2J", "a\"\\", "a ", "*a", "a\xC2\x85z", "a\xEF\xBB\xBF"}) {
    AppendJsonString(json += ',', text);
  }
  json += ']';
  EXPECT_EQ(Read(JsonToYaml(json)), JsonParser().Parse(json).Json());
  EXPECT_THAT(JsonToYaml(json), testing::Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace plimsoll
