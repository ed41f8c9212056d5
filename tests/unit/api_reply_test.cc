#include "codec/api_reply.h"

#include <gmock/gmock.h>

#include <protozero/pbf_writer.hpp>

#include "model/error.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string Bytes(uint32_t number, const std::string& bytes) {
  std::string field;
  protozero::pbf_writer(field).add_string(number, bytes);
  return field;
}

std::string Number(uint32_t number, int64_t value) {
  std::string field;
  protozero::pbf_writer(field).add_int64(number, value);
  return field;
}

std::string Wrapped(const std::string& kind, const std::string& message) {
  return std::string("k8s\0", 4) + Bytes(1, Bytes(1, "v1") + Bytes(2, kind)) + Bytes(2, message) + Bytes(3, "");
}

std::string Frame(const std::string& type, const std::string& wrapped) {
  const std::string event = Bytes(1, type) + Bytes(2, Bytes(1, wrapped));
  return std::string{0, 0, static_cast<char>(event.size() >> 8), static_cast<char>(event.size())} + event;
}

std::string PodNamed(const std::string& name) { return Bytes(1, Bytes(1, name)); }

template <typename Reader>
void FeedInPieces(Reader& reader, std::string_view bytes, size_t piece) {
  for (size_t at = 0; at < bytes.size(); at += piece) reader.Feed(bytes.substr(at, piece));
}

// The items, then the metadata.
std::vector<std::string> ReadList(Encoding encoding, std::string_view bytes, size_t piece = 4096) {
  std::vector<std::string> read;
  ListReader reader(encoding, [&](Value item) { read.push_back(item.Json()); });
  FeedInPieces(reader, bytes, piece);
  read.push_back(reader.Finish().Json());
  return read;
}

std::vector<std::string> ReadWatch(Encoding encoding, std::string_view bytes, size_t piece) {
  std::vector<std::string> read;
  WatchReader reader(encoding, [&](Value event) { read.push_back(event.Json()); });
  FeedInPieces(reader, bytes, piece);
  return read;
}

std::string ReadPod(const std::string& pod) {
  return ReadList(Encoding::kProtobuf, Wrapped("PodList", Bytes(1, "") + Bytes(2, pod)))[0];
}

TEST(ApiReply, AJsonListIsCutIntoItemsWhereverItsBytesAreSplit) {
  const std::string list =
      R"({"items":[{"a":"}]\"\\","b":[{"c":[]}]}, {} ],"metadata":{"continue":"[{","x":{"y":[{}]}}})";
  for (size_t piece = 1; piece <= list.size(); ++piece) {
    EXPECT_THAT(ReadList(Encoding::kJson, list, piece),
                ElementsAre(R"({"a":"}]\"\\","b":[{"c":[]}]})", "{}", R"({"continue":"[{","x":{"y":[{}]}})"));
  }
  EXPECT_THAT(ReadList(Encoding::kJson, R"({"metadata":{},"items":null})"), ElementsAre("{}"));
}

TEST(ApiReply, AProtobufListIsCutIntoItemsWhereverItsBytesAreSplit) {
  const std::string name(300, 'n');
  const std::string list = Wrapped("PodList", Bytes(1, Bytes(2, "7") + Bytes(3, "next") + Number(4, 9)) +
                                                  Bytes(2, PodNamed("a")) + Bytes(2, PodNamed(name)));
  for (size_t piece = 1; piece <= list.size(); ++piece) {
    EXPECT_THAT(ReadList(Encoding::kProtobuf, list, piece),
                ElementsAre(R"({"metadata":{"name":"a"}})", R"({"metadata":{"name":")" + name + R"("}})",
                            R"({"resourceVersion":"7","continue":"next"})"));
  }
}

// Taking it for the whole list would drop live nodes or pods from the cache.
TEST(ApiReply, AListThatIsCutShortIsAnError) {
  const std::string json = R"({"metadata":{},"items":[{"a":1},{"b":2}]})";
  for (size_t size = 0; size < json.size(); ++size) {
    EXPECT_THROW(ReadList(Encoding::kJson, json.substr(0, size)), InputError) << size;
  }
  const std::string whole = Wrapped("PodList", Bytes(1, "") + Bytes(2, PodNamed("a")) + Bytes(2, PodNamed("b")));
  for (size_t size = 0; size < whole.size() - Bytes(3, "").size(); ++size) {
    EXPECT_THROW(ReadList(Encoding::kProtobuf, whole.substr(0, size)), InputError) << size;
  }
}

TEST(ApiReply, AWatchGivesTheSameEventsInEitherEncoding) {
  const std::string added = R"({"type":"ADDED","object":{"metadata":{"name":"a"}}})";
  const std::string error = R"({"type":"ERROR","object":{"message":"too old","code":410}})";
  const std::string lines = added + "\n" + error + "\n";
  const std::string frames = Frame("ADDED", Wrapped("Pod", PodNamed("a"))) +
                             Frame("ERROR", Wrapped("Status", Bytes(3, "too old") + Number(6, 410)));
  for (size_t piece = 1; piece <= lines.size(); ++piece) {
    EXPECT_THAT(ReadWatch(Encoding::kJson, lines, piece), ElementsAre(added, error));
    EXPECT_THAT(ReadWatch(Encoding::kProtobuf, frames, piece), ElementsAre(added, error));
  }
}

TEST(ApiReply, UnsetAndUnknownProtobufFieldsAreLeftOut) {
  const std::string metadata = Bytes(1, "a") + Bytes(2, "") + Bytes(8, "") + Number(900, 1);
  EXPECT_EQ(ReadPod(Bytes(1, metadata) + Bytes(2, Bytes(10, "") + Number(25, -5)) + Bytes(901, "new")),
            R"({"metadata":{"name":"a"},"spec":{"priority":-5}})");
}

TEST(ApiReply, AnAnnotationThatIsNotUtf8DoesNotHideItsPod) {
  EXPECT_EQ(ReadPod(Bytes(1, Bytes(12, Bytes(1, "note") + Bytes(2, "\"\xff")))),
            R"({"metadata":{"annotations":{"note":"\"?"}}})");
}

TEST(ApiReply, BrokenProtobufIsAClearError) {
  for (const std::string& pod : {Number(1, 1), Bytes(1, Bytes(1, "abc").substr(0, 3)), std::string(20, '\xff')}) {
    EXPECT_THAT([&] { ReadPod(pod); }, ThrowsMessage<InputError>(HasSubstr("not valid protobuf")));
  }
}

TEST(ApiReply, AnEndlessObjectIsRefused) {
  const std::string endless = R"({"items":[{"a":")" + std::string(kMaxObjectBytes, 'x');
  EXPECT_THAT([&] { ReadWatch(Encoding::kJson, endless, 1 << 20); }, ThrowsMessage<InputError>(HasSubstr("64 MiB")));
  EXPECT_THAT([&] { ReadList(Encoding::kJson, endless, 1 << 20); }, ThrowsMessage<InputError>(HasSubstr("64 MiB")));
}

}  // namespace
}  // namespace plimsoll
