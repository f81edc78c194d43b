// The C++ client, against a server that each test starts on loopback.
#include "tests/expect_error.hpp"
#include "tests/server/same_call.hpp"

#include <lanewise/client.hpp>

#include <array>
#include <csignal>
#include <sys/wait.h>
#include <thread>

namespace lanewise {
namespace {

using enum ErrorCode;

class Server {
public:
  explicit Server(const std::string &flags = "") {
    const std::string command =
        "echo $$; LANEWISE_STORE= LANEWISE_TOKEN=word exec '" LANEWISE_PROGRAM
        "' serve --listen 127.0.0.1:0 --log-level off " +
        flags;
    output_ = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor)
    process_ = std::stoi(readLine());
    url = readLine().substr(std::string_view("Listening on ").size());
  }
  Server(const Server &) = delete;
  Server &operator=(const Server &) = delete;
  ~Server() {
    kill(process_, SIGTERM);
    EXPECT_EQ(pclose(output_), 0);
  }

  [[nodiscard]] Client client() const {
    ClientSettings settings;
    settings.token = "word";
    return Client(url, settings);
  }

  std::string url;

private:
  std::string readLine() {
    std::string line;
    for (int each = 0; (each = std::fgetc(output_)) != EOF && each != '\n';)
      line += static_cast<char>(each);
    return line;
  }

  std::FILE *output_;
  pid_t process_;
};

constexpr const char *source = R"(#include <stdio.h>
unsigned long scale(int n, float a, const float x[n], float result[n]) {
  for (int i = 0; i < n; i++) result[i] += a * x[i];
  return -1;
}
int ratio(int a, int b) { return a / b; }
void greet(void) { puts("hello"); })";

TEST(Client, CallsAsTheEngineDoes) {
  const Server server;
  const RemoteModule module = server.client().compile(source);
  EXPECT_EQ(module.signature("scale").parameters.at(2).extent, "n");
  EXPECT_EQ(module.report().loops.at(0).line, 3);
  const std::vector<float> x{1, 2, 3};
  std::vector<float> y{4, 5, 6};
  const CallResult call =
      module.call("scale", {{"a", 2}, {"x", Array::view(x)}, {"result", Array::view(y)}});
  EXPECT_EQ(y, (std::vector<float>{6, 9, 12}));
  EXPECT_EQ(std::get<std::uint64_t>(call.result), UINT64_MAX);
  EXPECT_EQ(server.client().find(module.id()).call("greet", {}).printed, "hello\n");
  EXPECT_EQ(module.code(Format::Assembly), Engine().emit(source, Format::Assembly).code);
  const Benchmark benchmark = module.bench("scale", {{"a", 0.5}, {"x", Array::view(x)}});
  EXPECT_EQ(benchmark.builds.at(1).vectorizer, "llvm");
  EXPECT_GT(benchmark.builds.at(1).callTime.count(), 0);

  std::array<std::jthread, 4> threads;
  for (std::jthread &thread : threads)
    thread = std::jthread([&] {
      for (int b = 1; b < 20; ++b)
        EXPECT_EQ(std::get<std::int64_t>(module.call("ratio", {{"a", 99}, {"b", b}}).result),
                  99 / b);
    });
}

TEST(Client, ThrowsTheServersErrors) {
  const Server server;
  const Client client = server.client();
  const RemoteModule module = client.compile(source);
  EXPECT_TRUE(
      failsWith(KernelCrashed, {"by zero"}, [&] { module.call("ratio", {{"a", 1}, {"b", 0}}); }));
  EXPECT_TRUE(
      failsWith(BadArguments, {"'b'"}, [&] { module.call("ratio", {{"a", 1}, {"b", 0.5}}); }));
  EXPECT_TRUE(failsWith(BadArguments, {"an array"}, [&] { module.call("scale", {{"x", 1}}); }));
  EXPECT_TRUE(failsWith(UnknownFunction, {"ratio"}, [&] { module.call("rate", {}); }));
  EXPECT_TRUE(failsWith(UnknownKernel, {"a/b"}, [&] { std::ignore = client.find("a/b"); }));
  EXPECT_TRUE(
      failsWith(RemoteError, {"token"}, [&] { std::ignore = Client(server.url).compile(source); }));
  EXPECT_TRUE(failsWith(BadOption, {"URL"}, [] { std::ignore = Client("nonsense"); }));
  try {
    std::ignore = client.compile("\nint f(void) { return b; }");
    ADD_FAILURE();
  } catch (const Error &error) {
    EXPECT_EQ(error.code(), CompileError);
    ASSERT_EQ(error.diagnostics().size(), 1);
    EXPECT_EQ(error.diagnostics().front().line, 2);
  }
}

Compiler remoteCompiler() {
  const auto server = std::make_shared<Server>();
  return compilerOf(server->client(), server);
}

INSTANTIATE_TEST_SUITE_P(Client, SameCall, testing::Values(Way{"OnAServer", remoteCompiler}));

TEST(Client, BenchesWithShapesAndOverlap) {
  const Server server;
  const RemoteModule module =
      server.client().compile("void f(const int a[2][3], int *restrict b) { *b = a[1][2]; }");
  const Array x = Array::zeros(Kind::Int32, 6);
  const auto refuses = [&](const Array &a, const Array &b, std::string_view cause) {
    return failsWith(BadArguments, {cause},
                     [&] { std::ignore = module.bench({}, {{"a", a}, {"b", b}}); });
  };
  EXPECT_TRUE(refuses(x, x, "overlap"));
  EXPECT_TRUE(refuses(x.withShape({3, 2}), Array::zeros(Kind::Int32, 1), "shape [3, 2]"));
}

TEST(Client, SendsAForgottenSourceAgain) {
  const Server server("--cache-size 64K");
  const Client client = server.client();
  const std::string padding(40'000, ' ');
  const RemoteModule first = client.compile("int f(void) { return 1; }" + padding);
  std::ignore = client.compile("int f(void) { return 2; }" + padding);
  EXPECT_TRUE(failsWith(UnknownKernel, {}, [&] { std::ignore = client.find(first.id()); }));
  EXPECT_EQ(std::get<std::int64_t>(first.call({}, {}).result), 1);
}

TEST(Client, SharesNoConnectionWithAForkedChild) {
  const Server server;
  const RemoteModule module = server.client().compile(source);
  const auto answersAreOwn = [&](int a) {
    for (int b = 1; b < 50; ++b)
      if (std::get<std::int64_t>(module.call("ratio", {{"a", a}, {"b", b}}).result) != a / b)
        return false;
    return true;
  };
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(answersAreOwn(-1000) ? 0 : 1);
  }
  EXPECT_TRUE(answersAreOwn(1000));
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Client, LoadsAnObjectForThisCpu) {
  Engine engine;
  static int base = 40;
  engine.registerSymbol("base", &base);
  const Module module = Server().client().load(engine, R"(extern int base;
static int extra;
__attribute__((constructor)) static void start(void) { extra = base / 20; }
int sum(int n, const int x[n]) { int s = base + extra; while (n--) s += x[n]; return s; })");
  const std::vector<int> x{1, 2, 3};
  EXPECT_EQ(module.report().cpu, hostCpu());
  EXPECT_EQ(module.function<int(int, const int *)>()(2, x.data()), 45);
  EXPECT_EQ(std::get<std::int64_t>(module.call({}, {{"x", Array::view(x)}}).result), 48);
}

TEST(Client, RefusesAnObjectThatCannotRunHere) {
  const auto load = [](std::string_view object, const std::string &linkage) {
    std::ignore = Engine().load(object, R"({"functions": [{"name": "f",
                                                            "parameters": [{"kind": "int32"}]}],
                                            "linkage": )" +
                                            linkage + "}");
  };
  const std::string kernels = R"({"kernels": [{"symbol": "f", "extents": [[]]}])";
  const std::string other = Engine().emit("void g(void) {}", Format::Object).code;
  EXPECT_TRUE(failsWith(LoadError, {"lacks novel"},
                        [&] { load(other, kernels + R"(, "features": ["novel"]})"); }));
  EXPECT_TRUE(failsWith(LoadError, {"no kernel 'f'"}, [&] { load(other, kernels + "}"); }));
  EXPECT_TRUE(failsWith(LoadError, {"cannot read"}, [&] { load("text", kernels + "}"); }));
  EXPECT_TRUE(failsWith(RemoteError, {"extent"},
                        [&] { load(other, R"({"kernels": [{"extents": [[[1, 9]]]}]})"); }));
}

} // namespace
} // namespace lanewise
