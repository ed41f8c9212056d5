// The floor for any webhook or extender: it allows every review, passes every node and scores them all zero. It uses
// Plimsoll's own HTTP server and parser, so a comparison shows only what the decisions cost.
#include <unistd.h>

#include <cstdio>

#include "codec/json.h"
#include "kube/files.h"
#include "server/http.h"

namespace plimsoll {
namespace {

HttpResponse Answer(const HttpRequest& request) {
  thread_local JsonParser parser;
  const Value body = parser.Parse(request.body);
  if (request.path == "/filter") return {.body = R"({"NodeNames":)" + body["NodeNames"].Json() + "}"};
  if (request.path == "/prioritize") {
    std::string scores = "[";
    for (const Value name : body["NodeNames"].Items()) {
      AppendJsonString(scores += scores.size() == 1 ? R"({"Score":0,"Host":)" : R"(,{"Score":0,"Host":)", name.View());
      scores += '}';
    }
    return {.body = scores + "]"};
  }
  return {.body = R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":)" +
                  body["request"]["uid"].Json() + R"(,"allowed":true}})"};
}

}  // namespace
}  // namespace plimsoll

int main(int argc, char** argv) {
  if (argc != 4) return std::fputs("usage: do_nothing HOST:PORT CERTIFICATE KEY\n", stderr) >= 0 ? 2 : 1;
  plimsoll::TlsIdentity tls;
  tls.Load({plimsoll::ReadFile(argv[2]), plimsoll::ReadFile(argv[3])}, "");
  const plimsoll::HttpServer server({.address = argv[1], .tls = &tls, .threads = 2}, plimsoll::Answer);
  return pause();
}
