#include "cli/command_line.hpp"

#include "cli/server_flags.hpp"
#include "cli/terminal.hpp"
#include "jit/frontend/language.hpp"
#include "support/number_syntax.hpp"
#include "support/suggestion.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace lanewise::cli {
namespace {

constexpr const char *mainFooter = R"(Examples:
  lanewise run examples/saxpy.c a=2 'x=[1,2,3]' 'y=[4,5,6]'
  lanewise explain examples/saxpy.c
  lanewise bench examples/saxpy.c a=2 'x=rand(4000)'

'lanewise COMMAND --help' shows a command's options, with more examples.)";

constexpr const char *valuesHelp = R"(Values:
  2, -0.5, 0xff, nan   a number
  [1,2,3]              an array; [[1,2],[3,4]] is a matrix
  "text"               an array of bytes
  zeros(N), range(N)   N zeros; the numbers from 0 to N-1
  rand(N)              N random numbers, the same each time; rand(N,LOW,HIGH) sets their range
  @data.npy            a NumPy array; also .json, and .wav as frames by channels
  @table.csv:price     a column, by its heading or its number from 1; without one, all of them
  @file, @-            numbers as text, from a file or standard input; for bytes, the file as it is
  raw:@file            raw little-endian elements, as from any .bin or .raw file
  float32:VALUE        an array of that type, for an untyped pointer or to convert a .npy file
A parameter that states its extent, as in 'float y[n]', is checked against it. Then n can be left
out when an array gives it, and y can be left out to start as zeros.

)";

/// Shows each option with its values, and without CLI11's names for types.
class HelpFormatter final : public CLI::Formatter {
public:
  HelpFormatter() {
    column_width(30);
    label("Positionals", "Arguments");
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_option_opts(const CLI::Option *option) const override {
    return option->get_option_text().empty() ? "" : " " + option->get_option_text();
  }
  std::string make_option_name(const CLI::Option *option, bool positional) const override {
    if (positional)
      return option->get_name(true);
    const auto &letters = option->get_snames();
    return (letters.empty() ? "" : "-" + letters.front() + ", ") + "--" +
           option->get_lnames().front();
  }
};

std::pair<std::string, std::string> splitAssignment(const std::string &word,
                                                    std::string_view form) {
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw CLI::ValidationError(
        fmt::format("'{}' is not {}; quote a value that has spaces", word, form));
  return {word.substr(0, equals), word.substr(equals + 1)};
}

/// Lets the flags of a project's build be given as they are.
std::string withOwnSpelling(llvm::StringRef word) {
  constexpr auto flags = std::to_array<std::pair<const char *, const char *>>({
      {"-include", "--force-include"},
      {"-isystem", "--system-include"},
      {"-fwrapv", "--wrapv=on"},
      {"-fno-strict-aliasing", "--strict-aliasing=off"},
  });
  constexpr auto prefixes = std::to_array<std::pair<const char *, const char *>>({
      {"-std=", "--std="},
      {"-march=", "--cpu="},
      {"-include", "--force-include="},
      {"-isystem", "--system-include="},
  });
  for (const auto &[theirs, ours] : flags)
    if (word == theirs)
      return ours;
  for (const auto &[theirs, ours] : prefixes)
    if (word.consume_front(theirs))
      return (ours + word).str();
  return word.str();
}

class Parser {
public:
  Parser() {
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.set_help_flag("-h,--help", "Show this help");
    app_.set_version_flag("--version", fmt::format("lanewise {}", version()), "Show the version");
    app_.footer(mainFooter);
    app_.require_subcommand(1);
    addCallCommands();
    addExplain();
    addCompile();
    addRepl();
    for (CLI::App *command : app_.get_subcommands({})) {
      if (command->get_name() != "check")
        addRemoteOptions(*command);
      addCompilerOptions(*command);
    }
    addServe();
    addCache();
    request_.options.set("cache", "disk");
  }

  std::variant<Invocation, int> parse(int count, const char *const *words) {
    if (count < 2) {
      printTo(stderr, app_.help());
      return exitUsage;
    }
    try {
      rejectUnknownCommand(words[1]);
      std::vector<std::string> reversed;
      for (const char *word : llvm::reverse(std::span(words, count).subspan(1)))
        reversed.push_back(withOwnSpelling(word));
      app_.parse(reversed);
      return invocation_;
    } catch (const CLI::Success &done) {
      return app_.exit(done);
    } catch (const CLI::ParseError &error) {
      const auto chosen = app_.get_subcommands();
      printError(error.what());
      printTo(stderr, fmt::format("See 'lanewise {}--help'.\n",
                                  chosen.empty() ? "" : chosen.front()->get_name() + " "));
      return exitUsage;
    }
  }

private:
  void rejectUnknownCommand(std::string_view word) {
    std::vector<std::string_view> names;
    for (const CLI::App *command : app_.get_subcommands({}))
      names.emplace_back(command->get_name());
    if (!word.starts_with('-') && std::ranges::find(names, word) == names.end())
      throw CLI::ValidationError(
          fmt::format("there is no command '{}'; {}", word, suggest(word, names)));
  }

  CLI::App &addCommand(const char *name, int (*command)(const Request &), const char *summary,
                       const std::string &footer) {
    CLI::App &added = *app_.add_subcommand(name, summary)->group("Commands")->footer(footer);
    added
        .add_option("FILE", request_.file,
                    "C or C++ source, LLVM IR or bitcode; - is standard input")
        ->required();
    added.callback([this, command] { invocation_.command = command; });
    return added;
  }

  CLI::App &addCallCommand(const char *name, int (*command)(const Request &), const char *summary,
                           const char *examples) {
    CLI::App &added = addCommand(name, command, summary, valuesHelp + std::string(examples));
    added.add_option_function<std::vector<std::string>>(
        "VALUES", [this](const auto &words) { takeValues(words); },
        "More sources; the kernel's name, if there are several; then NAME=VALUE for each "
        "parameter");
    addJsonFlag(added);
    added.add_flag("--tune{1}")
        ->description("Time several plans on these values, and keep the best; --tune=SECONDS [1]")
        ->each([this](const std::string &text) {
          request_.tuningBudget = parseSeconds("--tune", text);
        });
    return added;
  }

  void addJsonFlag(CLI::App &command) {
    command.add_flag("--json", request_.json, "Print the answer as JSON");
  }

  /// Takes the sources and the function's name from the front, and returns the rest.
  std::span<const std::string> takeSubject(std::span<const std::string> words) {
    for (; !words.empty() && words.front().find('=') == std::string::npos &&
           jit::languageByName(words.front()) != jit::Language::Auto;
         words = words.subspan(1))
      request_.options.set("extra-source", words.front());
    if (words.empty() || words.front().find('=') != std::string::npos)
      return words;
    request_.function = words.front();
    request_.options.set("kernel", request_.function);
    return words.subspan(1);
  }

  void takeValues(std::span<const std::string> words) {
    for (const std::string &word : takeSubject(words))
      request_.values.push_back(splitAssignment(word, "NAME=VALUE"));
  }

  void addSubjectWords(CLI::App &command) {
    command.add_option_function<std::vector<std::string>>(
        "MORE",
        [this](const auto &words) {
          if (const std::span<const std::string> rest = takeSubject(words); !rest.empty())
            throw CLI::ValidationError(fmt::format(
                "'{}' was not expected; give the sources, and then at most one function",
                rest.front()));
        },
        "More sources; then a function, to leave out the others");
  }

  /// An option that takes one word each time that it appears.
  static CLI::Option *addRepeatable(CLI::App &command, const std::string &names,
                                    const std::string &help,
                                    const std::function<void(std::string)> &take) {
    return command.add_option(names)->description(help)->type_name("value")->take_all()->each(take);
  }

  void addCallCommands() {
    CLI::App &runCommand = addCallCommand("run", run, "Compile a kernel and call it", R"(Examples:
  lanewise run examples/saxpy.c a=2 'x=[1,2,3]' 'y=[4,5,6]'
  lanewise run examples/saxpy.c a=0.5 'x=rand(1000)' --save y=y.npy
  lanewise run examples/statistics.c sum x=@y.npy --json)");
    addRepeatable(runCommand, "--save",
                  "Write an output array to a .npy, .csv, .json, .wav or .raw file",
                  [this](const std::string &word) {
                    request_.saves.push_back(splitAssignment(word, "NAME=PATH"));
                  })
        ->option_text("NAME=PATH");
    runCommand
        .add_option("--rate", request_.sampleRate,
                    "Samples a second in a saved .wav [an input's, or 44100]")
        ->check(CLI::Range(1, 1 << 30))
        ->option_text("HERTZ");
    addCallCommand("check", check, "Compare a kernel's vector code with its scalar code",
                   R"(Examples:
  lanewise check examples/saxpy.c a=2 'x=rand(1003)' 'y=rand(1003)'
  lanewise check examples/statistics.c sum 'x=rand(1000)' --fp=relaxed)");
    addCallCommand("bench", bench, "Time a kernel with Lanewise's vectorizer, LLVM's and none",
                   R"(Examples:
  lanewise bench examples/saxpy.c a=2 'x=rand(4000)'
  lanewise bench examples/mandelbrot.c n=64 limit=200 --cpu=x86-64-v3)");
  }

  void addExplain() {
    CLI::App &command =
        addCommand("explain", explain, "Say what happened to each loop, and why", R"(Examples:
  lanewise explain examples/statistics.c
  lanewise explain examples/statistics.c --fp=relaxed --cpu=x86-64-v3 --json
  lanewise explain examples/saxpy.c --plan
  lanewise explain examples/saxpy.c --plan=dot > plan.dot
  lanewise explain examples/mandelbrot.c --html mandelbrot.html)");
    addSubjectWords(command);
    addJsonFlag(command);
    command
        .add_option("--html", request_.html, "Write the source, verdicts and stages as one page")
        ->option_text("PATH")
        ->excludes("--json");
    command
        .add_flag("--plan{text}", request_.plan,
                  "Print each vector loop's plan; --plan=dot is for Graphviz")
        ->each([](const std::string &form) {
          if (form != "text" && form != "dot")
            throw CLI::ValidationError(fmt::format("'{}' is not a form; use text or dot", form));
        });
  }

  void addCompile() {
    CLI::App &command =
        addCommand("compile", compile, "Write optimized IR, assembly or an object", R"(Examples:
  lanewise compile examples/saxpy.c --emit=asm --cpu=x86-64-v3
  lanewise compile examples/saxpy.c --emit=obj -o saxpy.o)");
    addSubjectWords(command);
    command
        .add_option_function<std::string>(
            "--emit",
            [this](const std::string &name) {
              const std::map<std::string, Format> formats{
                  {"ir", Format::Ir}, {"asm", Format::Assembly}, {"obj", Format::Object}};
              if (!formats.contains(name))
                throw CLI::ValidationError(
                    fmt::format("'{}' is not a value of emit; use one of: ir, asm, obj", name));
              request_.format = formats.at(name);
            },
            "What to write")
        ->required()
        ->option_text("ir|asm|obj");
    command
        .add_option("-o,--output", request_.output, "Where to write it, if not to standard output")
        ->option_text("PATH");
  }

  void addRepl() {
    app_.add_subcommand("repl", "Write, call, explain and time kernels at a prompt")
        ->group("Commands")
        ->footer(R"(At the prompt, :help lists what can be typed. Piped input runs as a script.

Examples:
  lanewise repl
  lanewise repl --fp=relaxed < session.lw)")
        ->callback([this] { invocation_.command = runRepl; });
  }

  void addRemoteOptions(CLI::App &command) {
    CLI::Option *remote =
        command.add_option("--remote", request_.remote, "Do it on a 'lanewise serve' at this URL")
            ->option_text("URL")
            ->check([](const std::string &url) { return url.empty() ? "the URL is empty" : ""; });
    command.add_option("--token-file", request_.tokenFile, "The server's token [$LANEWISE_TOKEN]")
        ->option_text("PATH")
        ->needs(remote);
    command.add_option("--ca-file", request_.caFile, "For https, the only certificates to trust")
        ->option_text("PATH")
        ->check([](const std::string &path) { return path.empty() ? "the path is empty" : ""; })
        ->needs(remote);
    if (CLI::Option *tune = command.get_option_no_throw("--tune"))
      remote->excludes(tune);
    if (command.get_name() == "run")
      command.add_flag("--local", request_.local, "Compile on the server, and run the code here")
          ->needs(remote);
  }

  void addServe() {
    CLI::App &command =
        *app_.add_subcommand("serve", "Compile and run kernels over HTTP, in a sandbox")
             ->group("Commands")
             ->footer(R"(BYTES may end in K, M or G. An address other than loopback needs a token.

Examples:
  lanewise serve
  lanewise serve --listen 0.0.0.0:8750 --token-file token --store redis://10.0.0.5)");
    command.callback([this] { invocation_.command = serve; });
    command
        .add_option("--token-file", request_.tokenFile,
                    "The bearer token that clients need [$LANEWISE_TOKEN]")
        ->option_text("PATH");
    command
        .add_option("--clients", request_.clientsFile,
                    "A file with a NAME and a TOKEN on each line")
        ->option_text("PATH");
    for (const ServerFlag &flag : serverFlags(request_.server))
      addRepeatable(command, flag.name, flag.help, flag.set)->option_text(flag.values);
  }

  void addCache() {
    CLI::App &command = *app_.add_subcommand("cache", "Show or clear the cache of compiled code")
                             ->group("Commands")
                             ->footer("Examples:\n  lanewise cache info\n  lanewise cache clear");
    command.callback([this] { invocation_.command = manageCache; });
    command.add_option("ACTION")
        ->description("info or clear")
        ->required()
        ->each([this](const std::string &word) {
          if (word != "info" && word != "clear")
            throw CLI::ValidationError(
                fmt::format("'{}' is not an action; use info or clear", word));
          request_.clearsCache = word == "clear";
        });
    addJsonFlag(command);
    addCompilerOptions(command, "cache-");
  }

  void addCompilerOptions(CLI::App &command, std::string_view prefix = {}) {
    for (const OptionInfo &option : Options::table()) {
      // `explain` sets these two.
      if (option.name == "plans" || option.name == "stages" || !option.name.starts_with(prefix))
        continue;
      std::string names = fmt::format("--{}", option.name);
      names += llvm::StringSwitch<const char *>(option.name)
                   .Case("define", ",-D")
                   .Case("include", ",-I")
                   .Case("library", ",-l")
                   .Case("library-folder", ",-L")
                   .Default("");
      std::string help(option.help);
      if (!option.defaultValue.empty())
        help += fmt::format(" [{}]", option.name == "cache" ? "disk" : option.defaultValue);
      addRepeatable(
          command, names, help,
          [this, &option](const std::string &value) { request_.options.set(option.name, value); })
          ->option_text(std::string(option.values))
          ->group("Compiler options [with their defaults]");
    }
  }

  CLI::App app_{"Lanewise compiles plain C loops and LLVM IR to vector code, in milliseconds.",
                "lanewise"};
  Invocation invocation_;
  Request &request_ = invocation_.request;
};

} // namespace

std::variant<Invocation, int> parseCommandLine(int count, const char *const *words) {
  return Parser().parse(count, words);
}

} // namespace lanewise::cli
