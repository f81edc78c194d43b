#include "server/http/url.hpp"

#include <algorithm>
#include <arpa/inet.h>
#include <array>

namespace lanewise::server {
namespace {

constexpr std::string_view stars = "***";

CURLUcode read(CURLU *parts, CURLUPart which, unsigned flags, std::string &text) {
  char *found = nullptr;
  const CURLUcode outcome = curl_url_get(parts, which, &found, flags);
  const std::unique_ptr<char, decltype(&curl_free)> owner(found, curl_free);
  text = found ? found : "";
  return outcome;
}

/// Linux takes the address of all zeros for loopback too.
bool isLoopbackAddress(in_addr_t address) {
  return ntohl(address) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET || address == INADDR_ANY;
}

} // namespace

Url::Url(const std::string &text) : parts_(curl_url(), curl_url_cleanup) {
  CURLUcode outcome =
      text.find('\0') == std::string::npos
          ? curl_url_set(parts_.get(), CURLUPART_URL, text.c_str(), CURLU_NON_SUPPORT_SCHEME)
          : CURLUE_MALFORMED_INPUT;
  for (const CURLUPart which :
       {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_PATH, CURLUPART_QUERY})
    if (std::string decoded; outcome == CURLUE_OK && read(parts_.get(), which, CURLU_URLDECODE,
                                                          decoded) == CURLUE_URLDECODE)
      outcome = CURLUE_URLDECODE;
  if (outcome != CURLUE_OK)
    problem_ = curl_url_strerror(outcome);
}

std::string Url::part(CURLUPart which) const {
  std::string text;
  read(parts_.get(), which, CURLU_URLDECODE, text);
  return which == CURLUPART_HOST && text.starts_with('[') ? text.substr(1, text.size() - 2) : text;
}

bool Url::isLoopback() const {
  std::string host = part(CURLUPART_HOST);
  if (host.ends_with('.'))
    host.pop_back();
  // `inet_aton` also takes forms such as 127.1 and 0x7f000001, as a resolver does.
  if (in_addr address{}; inet_aton(host.c_str(), &address))
    return isLoopbackAddress(address.s_addr);
  if (in6_addr address{}; inet_pton(AF_INET6, host.c_str(), &address) == 1)
    return IN6_IS_ADDR_LOOPBACK(&address) || IN6_IS_ADDR_UNSPECIFIED(&address) ||
           (IN6_IS_ADDR_V4MAPPED(&address) && isLoopbackAddress(address.s6_addr32[3]));

  // Those after the first are in the /etc/hosts of the usual distributions.
  constexpr std::array names{
      "localhost",  "localhost.localdomain",   "localhost4",    "localhost4.localdomain4",
      "localhost6", "localhost6.localdomain6", "ip6-localhost", "ip6-loopback"};
  for (char &letter : host)
    if (letter >= 'A' && letter <= 'Z')
      letter += 'a' - 'A';
  return host.ends_with(".localhost") || std::ranges::find(names, host) != names.end();
}

std::string Url::shown() const {
  const decltype(parts_) copy(curl_url_dup(parts_.get()), curl_url_cleanup);
  for (const CURLUPart secret : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_OPTIONS})
    curl_url_set(copy.get(), secret, nullptr, 0);
  std::string text;
  read(copy.get(), CURLUPART_URL, 0, text);
  // In http://user:12/34@host, libcurl takes the password for a port and a path.
  return withoutPasswords(text.substr(0, text.find_last_not_of('/') + 1));
}

std::string withoutPasswords(std::string_view text) {
  constexpr std::size_t none = std::string::npos;
  std::string result(text);
  // A password that was not encoded may hold any character, so it runs to the line's last '@'.
  for (std::size_t next = result.find(":/"); next != none; next = result.find(":/", next)) {
    const std::size_t user = result.find_first_not_of('/', next + 1);
    next = result.find_first_of(":/ \n", user);
    if (next == none || result[next] != ':' || result[user] == '[')
      continue;
    if (const std::size_t at = result.rfind('@', result.find('\n', next)); at != none && at > next)
      result.replace(next + 1, at - next - 1, stars);
    next = result.find('\n', next);
  }
  // Clients of Redis also take one in the query.
  for (const std::string_view key : {"?password=", "&password="})
    for (std::size_t start = result.find(key); start != none; start = result.find(key, start)) {
      start += key.size();
      result.replace(start, result.find_first_of(" \n", start) - start, stars);
    }
  return result;
}

} // namespace lanewise::server
