// URLs, as libcurl reads them, and what keeps their passwords out of messages.
#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>
#include <string_view>

namespace lanewise::server {

class Url {
public:
  /// Takes any scheme.
  explicit Url(const std::string &text);

  /// Why the text is not a URL, without any part of it. Empty if it is one.
  [[nodiscard]] const std::string &problem() const { return problem_; }
  /// Decoded, and empty if it is absent. A host has no brackets.
  [[nodiscard]] std::string part(CURLUPart which) const;
  /// Whether a connection to the host stays on this computer. It asks no resolver.
  [[nodiscard]] bool isLoopback() const;
  /// The URL for a message: without its user, its password and any last slash.
  [[nodiscard]] std::string shown() const;

private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts_;
  std::string problem_;
};

/// `text`, with stars for whatever may be the password of a URL in it, even of a malformed one.
std::string withoutPasswords(std::string_view text);

} // namespace lanewise::server
