#include "server/http/url.hpp"

#include <gtest/gtest.h>

namespace lanewise::server {
namespace {

TEST(Url, KnowsEverySpellingOfLoopback) {
  const auto isLoopback = [](const std::string &host) {
    const Url url("http://" + host + ":8750/");
    EXPECT_EQ(url.problem(), "") << host;
    return url.isLoopback();
  };
  for (const char *host : {"127.0.0.1",
                           "127.255.0.9",
                           "127.0.0.1.",
                           "127.1",
                           "2130706433",
                           "0x7f000001",
                           "0177.0.0.1",
                           "0.0.0.0",
                           "0",
                           "[::1]",
                           "[0:0:0:0:0:0:0:1]",
                           "[::1%25lo]",
                           "[::]",
                           "[::ffff:127.0.0.1]",
                           "[::ffff:7f00:2]",
                           "localhost",
                           "LocalHost.",
                           "%6cocalhost",
                           "a.b.localhost",
                           "localhost.localdomain",
                           "ip6-localhost",
                           "user:word@localhost"})
    EXPECT_TRUE(isLoopback(host)) << host;
  for (const char *host : {"128.0.0.1", "1.0.0.127", "127", "[::2]", "[::ffff:192.0.2.1]",
                           "127.0.0.1.test", "localhost.test", "notlocalhost", "localhost@a.test"})
    EXPECT_FALSE(isLoopback(host)) << host;
}

TEST(Url, IsShownWithoutItsUserAndPassword) {
  EXPECT_EQ(Url("https://user:a%20b@a.test:8443/base/").shown(), "https://a.test:8443/base");
  EXPECT_EQ(Url("http://token@[::1]").shown(), "http://[::1]");
  EXPECT_EQ(Url("http://user:12/34@a.test").shown(), "http://user:***@a.test");
}

TEST(Url, PasswordsAreTakenOutOfText) {
  for (const auto &[text, expected] : std::initializer_list<std::pair<const char *, const char *>>{
           {"no 'htp://u:secret@h'; try", "no 'htp://u:***@h'; try"},
           {"redis://:s e/c'r@e#t@h/3", "redis://:***@h/3"},
           {"http:/me@work:secret@h", "http:/me@work:***@h"},
           {"a://u:secret@h\nb://v:secret@i", "a://u:***@h\nb://v:***@i"},
           {"redis://h?db=1&password=secret is bad", "redis://h?db=1&password=*** is bad"}})
    EXPECT_EQ(withoutPasswords(text), expected);
  for (const char *text : {"", ":/", "http://h:80/x", "use raw:@file", "http://h/a:b@c",
                           "redis://[[USER]:PASSWORD@]HOST", "http://h:80\nx=@file"})
    EXPECT_EQ(withoutPasswords(text), text);
}

} // namespace
} // namespace lanewise::server
