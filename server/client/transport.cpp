#include "server/client/transport.hpp"

#include "runtime/engine/json_forms.hpp"
#include "server/http/tensor.hpp"
#include "server/http/url.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <array>

namespace lanewise::server {
namespace {

std::size_t append(const char *bytes, std::size_t /*one*/, std::size_t size, void *text) {
  try {
    static_cast<std::string *>(text)->append(bytes, size);
    return size;
  } catch (const std::bad_alloc &) {
    return 0;
  }
}

/// Why a request failed, and what to do. `details` are libcurl's, and may quote any part of a URL.
std::string explain(CURLcode outcome, std::string_view details, std::string_view shownUrl) {
  if (details.starts_with("Unsupported proxy"))
    return "the proxy's URL is malformed or not supported; check http_proxy, https_proxy and "
           "all_proxy";
  // Then the host and the port may be a user and the start of a password.
  if (details.empty() || shownUrl.find('@') != std::string_view::npos)
    details = curl_easy_strerror(outcome);
  const bool isUntrusted =
      outcome == CURLE_PEER_FAILED_VERIFICATION || outcome == CURLE_SSL_CACERT_BADFILE;
  return fmt::format("{}; {}", details,
                     isUntrusted ? "check the server's certificate, and those to trust (--ca-file)"
                                 : "check the URL, and that 'lanewise serve' runs there");
}

} // namespace

std::string percentEncoded(std::string_view text) {
  const std::unique_ptr<char, decltype(&curl_free)> encoded(
      curl_easy_escape(nullptr, std::string(text).c_str(), text.size()), curl_free);
  return encoded.get();
}

Transport::Transport(std::string_view url, ClientSettings settings)
    : url_(url.substr(0, url.find_last_not_of('/') + 1)), settings_(std::move(settings)) {
  const Url parsed(url_);
  std::string problem = parsed.problem();
  if (!url_.starts_with("http://") && !url_.starts_with("https://"))
    problem = "it does not start with http:// or https://";
  else if (url_.find_first_of("?#") != std::string::npos)
    problem = "it has a '?' or a '#'";
  // There is no telling which part of a malformed URL is its password, so none is repeated.
  if (!problem.empty())
    throw Error(ErrorCode::BadOption,
                fmt::format("the server's URL is not valid ({}); write one such as "
                            "http://127.0.0.1:8750, with any password percent-encoded",
                            problem));
  shownUrl_ = parsed.shown();
  isLoopback_ = parsed.isLoopback();
  if (settings_.token.find_first_of("\r\n") != std::string::npos)
    throw Error(ErrorCode::BadOption, "the token has a line break; remove it");
}

Transport::Handle Transport::takeHandle() {
  auto &[mutex, idle] = connections_.get();
  const std::scoped_lock lock(mutex);
  if (idle.empty())
    return {curl_easy_init(), curl_easy_cleanup};
  Handle handle = std::move(idle.back());
  idle.pop_back();
  return handle;
}

Body Transport::exchange(const std::string &path, const Body *body) {
  Handle handle = takeHandle();
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(handle.get(), option, value);
  };
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  const auto addHeader = [&](std::string_view name, const auto &value) {
    headers.reset(curl_slist_append(headers.release(), fmt::format("{}: {}", name, value).c_str()));
  };
  if (!settings_.token.empty())
    addHeader("Authorization", "Bearer " + settings_.token);
  if (body) {
    addHeader("Content-Type", body->jsonLength ? "application/octet-stream" : "application/json");
    if (body->jsonLength)
      addHeader(headerLengthField, *body->jsonLength);
    set(CURLOPT_POSTFIELDS, body->bytes.data());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body->bytes.size()));
  }
  if (!settings_.caFile.empty()) {
    set(CURLOPT_CAINFO, settings_.caFile.c_str());
    // Or libcurl would trust the system's folder of certificates as well.
    set(CURLOPT_CAPATH, static_cast<const char *>(nullptr));
  }
  // A proxy would get the token and the source, and take loopback for its own.
  if (isLoopback_)
    set(CURLOPT_PROXY, "");
  Body answer;
  std::array<char, CURL_ERROR_SIZE> cause{};
  set(CURLOPT_URL, (url_ + path).c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 10L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(settings_.timeout.count()));
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_WRITEFUNCTION, append);
  set(CURLOPT_WRITEDATA, &answer.bytes);

  const CURLcode outcome = curl_easy_perform(handle.get());
  long status = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &status);
  if (curl_header *length = nullptr;
      curl_easy_header(handle.get(), headerLengthField, 0, CURLH_HEADER, -1, &length) == CURLHE_OK)
    answer.jsonLength = std::strtoull(length->value, nullptr, 10);
  curl_easy_reset(handle.get());
  if (outcome != CURLE_OK)
    throw Error(ErrorCode::RemoteError, fmt::format("cannot reach {}: {}", shownUrl_,
                                                    explain(outcome, cause.data(), shownUrl_)));
  {
    auto &[mutex, idle] = connections_.get();
    const std::scoped_lock lock(mutex);
    idle.push_back(std::move(handle));
  }
  if (status == 200)
    return answer;
  if (answer.bytes.starts_with(R"({"error")"))
    throw errorFromJson(answer.bytes);
  throw Error(ErrorCode::RemoteError,
              fmt::format("{} answered with the status {}, and not as Lanewise does; check the URL "
                          "and any proxy",
                          shownUrl_, status));
}

} // namespace lanewise::server
