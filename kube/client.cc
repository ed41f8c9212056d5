#include "kube/client.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <array>
#include <exception>

#include "model/error.h"
#include "model/text.h"

namespace plimsoll {
namespace {

constexpr std::string_view kProtobuf = "application/vnd.kubernetes.protobuf";

using CurlList = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

void Append(CurlList& list, const std::string& entry) { list.reset(curl_slist_append(list.release(), entry.c_str())); }

// One request in flight. libcurl is C, so an exception from a callback is carried around it.
struct Transfer {
  CURL* curl;
  const ApiRequest& request;
  std::string body;
  bool streaming = false;
  std::exception_ptr thrown;

  int Status() const {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return static_cast<int>(status);
  }

  bool OnHeader(std::string_view line) {
    if (line != "\r\n" || !request.on_open || Status() != 200) return true;
    streaming = true;
    const char* type = nullptr;
    curl_easy_getinfo(curl, CURLINFO_CONTENT_TYPE, &type);
    request.on_open(type != nullptr && std::string_view(type).starts_with(kProtobuf) ? Encoding::kProtobuf
                                                                                     : Encoding::kJson);
    return true;
  }

  bool OnBody(std::string_view data) {
    if (!streaming) return (body += data).size() <= kMaxObjectBytes;
    request.on_data(data);
    return true;
  }

  template <bool (Transfer::*Handle)(std::string_view)>
  static size_t Callback(char* data, size_t /*one*/, size_t size, void* self) {
    auto* transfer = static_cast<Transfer*>(self);
    try {
      return (transfer->*Handle)({data, size}) ? size : 0;
    } catch (...) {
      transfer->thrown = std::current_exception();
      return 0;
    }
  }

  static int Progress(void* self, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
                      curl_off_t /*sent*/) {
    const ApiRequest& request = static_cast<Transfer*>(self)->request;
    return request.cancelled && request.cancelled() ? 1 : 0;
  }
};

void SetPem(CURL* curl, CURLoption option, std::string pem) {
  curl_blob blob{pem.data(), pem.size(), CURL_BLOB_COPY};
  if (!pem.empty()) curl_easy_setopt(curl, option, &blob);
}

// libcurl verifies the host in the URL, so the name goes there and the real address into `connect_to`.
std::string BaseUrl(const Connection& connection, CurlList& connect_to) {
  if (connection.server_name.empty()) return connection.server;
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(url.get(), which, &text, 0);
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
    return std::string(text != nullptr ? text : "");
  };
  curl_url_set(url.get(), CURLUPART_URL, connection.server.c_str(), 0);
  Append(connect_to, fmt::format("::{}:", part(CURLUPART_HOST)));
  curl_url_set(url.get(), CURLUPART_HOST, connection.server_name.c_str(), 0);
  std::string base = part(CURLUPART_URL);
  if (base.ends_with('/')) base.pop_back();
  return base;
}

void SetUpTransport(CURL* curl, const Connection& connection, const Credentials::Login& login) {
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https,http");
  curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
  curl_easy_setopt(curl, CURLOPT_SSLVERSION, CURL_SSLVERSION_TLSv1_2);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  // One watch can lose its peer while others are answered. These find it in half a minute; the defaults take ten.
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPIDLE, 10L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPINTVL, 2L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 10L);
  // Each watch would hold all three for as long as it runs.
  curl_easy_setopt(curl, CURLOPT_SSL_SESSIONID_CACHE, 0L);
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 4096L);
  curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, 16'384L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "plimsoll");
  curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, connection.insecure ? 0L : 1L);
  curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, connection.insecure ? 0L : 2L);
  if (!connection.authority.empty()) curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  SetPem(curl, CURLOPT_CAINFO_BLOB, connection.authority);
  SetPem(curl, CURLOPT_SSLCERT_BLOB, login.certificate);
  SetPem(curl, CURLOPT_SSLKEY_BLOB, login.key);
  // As in kubectl, proxy variables do not apply to loopback.
  const bool loopback = connection.server.find("://127.") != std::string::npos ||
                        connection.server.find("://localhost:") != std::string::npos;
  if (!connection.proxy.empty() || loopback) curl_easy_setopt(curl, CURLOPT_PROXY, connection.proxy.c_str());
}

CURL* NewHandle() {
  [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
  return curl_easy_init();
}

}  // namespace

std::string ApiResponse::Problem() const {
  if (status == 0) return failure;
  try {
    return fmt::format("{}: {}", status, Printable(StatusMessage(body)));
  } catch (const InputError&) {
    return fmt::format("HTTP status {}", status);
  }
}

Client::Client(std::shared_ptr<Credentials> credentials)
    : credentials_(std::move(credentials)), curl_(NewHandle(), curl_easy_cleanup) {}

ApiResponse Client::Send(const ApiRequest& request) {
  ApiResponse response = SendOnce(request);
  if (response.status != 401) return response;
  credentials_->Forget();
  return SendOnce(request);
}

ApiResponse Client::SendOnce(const ApiRequest& request) {
  const Connection& connection = credentials_->connection();
  Credentials::Login login;
  try {
    login = credentials_->Current();
  } catch (const InputError& error) {
    return {.failure = error.what()};
  }
  CURL* curl = curl_.get();
  curl_easy_reset(curl);
  SetUpTransport(curl, connection, login);

  CurlList connect_to(nullptr, curl_slist_free_all);
  CurlList headers(nullptr, curl_slist_free_all);
  Append(headers, request.prefers_protobuf ? fmt::format("Accept: {}, application/json", kProtobuf)
                                           : "Accept: application/json");
  Append(headers, "Expect:");
  if (!login.token.empty() && connection.server.starts_with("https://")) {
    Append(headers, "Authorization: Bearer " + login.token);
  }
  if (!request.body.empty()) {
    Append(headers, "Content-Type: " + request.content_type);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  }
  Transfer transfer{curl, request};
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(curl, CURLOPT_URL, (BaseUrl(connection, connect_to) + request.path).c_str());
  curl_easy_setopt(curl, CURLOPT_CONNECT_TO, connect_to.get());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, static_cast<long>(request.timeout_seconds));
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, Transfer::Callback<&Transfer::OnHeader>);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Transfer::Callback<&Transfer::OnBody>);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, Transfer::Progress);
  for (const CURLoption option : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) {
    curl_easy_setopt(curl, option, &transfer);
  }
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

  const CURLcode result = curl_easy_perform(curl);
  curl_off_t retry_after = 0;
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
  ApiResponse response{transfer.Status(), std::move(transfer.body), "",
                       static_cast<int>(std::min<curl_off_t>(retry_after, 60))};
  curl_easy_reset(curl);  // Drops the pointers to this frame; the connection stays.
  if (transfer.thrown) std::rethrow_exception(transfer.thrown);
  if (result == CURLE_OK) return response;
  return {.failure = Printable(detail[0] != 0 ? detail.data() : curl_easy_strerror(result))};
}

std::string EscapeQuery(std::string_view value) {
  if (value.empty()) return {};
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, value.data(), static_cast<int>(value.size())), curl_free);
  return escaped.get();
}

}  // namespace plimsoll
