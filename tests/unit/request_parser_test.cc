#include "server/request_parser.h"

#include <gtest/gtest.h>

namespace plimsoll {
namespace {

constexpr HttpLimits kLimits{.body = 100, .header = 1000};
const std::string kPost = "POST /a HTTP/1.1\r\n";
const std::string kChunked = kPost + "Transfer-Encoding: chunked\r\n\r\n";

// The body, or the status of the refusal, when `text` arrives `piece` bytes at a time.
std::string Outcome(const std::string& text, size_t piece) {
  RequestParser parser(kLimits);
  std::string waiting;
  for (size_t at = 0; at < text.size(); at += piece) {
    const RequestParser::Progress progress = parser.Feed(waiting += text.substr(at, piece));
    if (progress.refusal != 0) return std::to_string(progress.refusal);
    if (progress.done) return parser.request().body;
    waiting.erase(0, progress.consumed);
  }
  return "(waiting)";
}

void ExpectHoweverSplit(const std::string& text, const std::string& expected) {
  for (const size_t piece : {1, 2, 7, 200, 700, 100'000}) {
    EXPECT_EQ(Outcome(text, piece), expected) << piece << ": " << text;
  }
}

std::string Repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(RequestParsing, ReadsBodiesUpToTheLimit) {
  ExpectHoweverSplit(kChunked + "0\r\n\r\n", "");
  const std::string most(100, 'x');
  ExpectHoweverSplit(kPost + "Content-Length: 100\r\n\r\n" + most, most);
  ExpectHoweverSplit(kChunked + Repeated("a;name=value\r\nxxxxxxxxxx\r\n", 10) + "0\r\nTrailer: a\r\n\r\n", most);
}

TEST(RequestParsing, RefusesALargeBodyBeforeItArrives) {
  ExpectHoweverSplit(kPost + "Content-Length: 101\r\n\r\n", "413");
  ExpectHoweverSplit(kChunked + "65\r\nx", "413");
  ExpectHoweverSplit(kChunked + Repeated("a\r\nxxxxxxxxxx\r\n", 10) + "1\r\n", "413");
}

TEST(RequestParsing, CountsTheHeaderAcrossReads) {
  ExpectHoweverSplit(kPost + Repeated("A: " + std::string(95, 'x') + "\r\n", 9) + "\r\n", "");
  ExpectHoweverSplit(kPost + Repeated("A: " + std::string(95, 'x') + "\r\n", 12) + "\r\n", "431");
  ExpectHoweverSplit(kPost + Repeated("A: b\r\n", 101) + "\r\n", "431");
  ExpectHoweverSplit("GET /" + std::string(1000, 'x'), "431");
  ExpectHoweverSplit(kChunked + "1;" + std::string(1000, 'x'), "431");
  ExpectHoweverSplit(kChunked + "1;" + std::string(1000, 'x') + "\r\nx\r\n0\r\n\r\n", "431");
  ExpectHoweverSplit(kChunked + "1;" + std::string(980, 'x') + "\r\nx\r\n0\r\n\r\n", "x");
  ExpectHoweverSplit(kChunked + "0\r\nA: " + std::string(1000, 'x'), "431");
}

TEST(RequestParsing, RefusesCompressedBodies) {
  for (const char* field : {"Content-Encoding: gzip", "Transfer-Encoding: gzip", "Transfer-Encoding: gzip, chunked",
                            "Content-Encoding: identity\r\nContent-Encoding: br"}) {
    ExpectHoweverSplit(kPost + field + "\r\n\r\n", "415");
  }
}

TEST(RequestParsing, RefusesFramingThatCouldBeReadTwoWays) {
  for (const char* fields :
       {"Content-Length: 1\r\nContent-Length: 2", "Content-Length: -1", "Content-Length : 1",
        "Content-Length: 1\r\nTransfer-Encoding: chunked", "Transfer-Encoding: chunked\r\nContent-Length: 1"}) {
    ExpectHoweverSplit(kPost + fields + "\r\n\r\n", "400");
  }
  ExpectHoweverSplit(kChunked + "size\r\n", "400");
}

TEST(RequestParsing, KeepsTrailersOutOfTheHeader) {
  RequestParser parser(kLimits);
  ASSERT_TRUE(parser.Feed(kChunked + "0\r\nAuthorization: a\r\n\r\n").done);
  EXPECT_EQ(parser.request().Header("authorization"), "");
}

}  // namespace
}  // namespace plimsoll
