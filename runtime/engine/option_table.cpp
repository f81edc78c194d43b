// The one table of options. The command line and both APIs take their names and values from it.
#include "runtime/engine/option_table.hpp"

#include "jit/frontend/standard_headers.hpp"
#include "jit/target.hpp"
#include "support/failure.hpp"
#include "support/number_syntax.hpp"
#include "support/plain_text.hpp"
#include "support/quantity.hpp"
#include "support/rejection.hpp"
#include "support/suggestion.hpp"
#include "vectorize/passes.hpp"
#include "vectorize/workarounds/workarounds.hpp"

#include <lanewise/error.hpp>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace lanewise {
namespace {

using jit::Settings;

/// A value that was given for an option.
struct Given {
  const OptionInfo &option;
  llvm::StringRef text;

  [[noreturn]] void reject(std::string_view remedy) const {
    rejectOption(option.name, text, remedy);
  }

  /// The position of the text among the option's values.
  [[nodiscard]] unsigned choice() const {
    const auto parts = llvm::split(option.values, '|');
    const std::vector<std::string_view> choices(parts.begin(), parts.end());
    const auto found = std::ranges::find(choices, std::string_view(text));
    if (found == choices.end())
      reject(fmt::format("use one of: {}", fmt::join(choices, ", ")));
    return found - choices.begin();
  }

  /// For the values "auto|1|2|4|...", in which auto is zero.
  [[nodiscard]] unsigned powerOfTwo() const { return (1U << choice()) / 2; }

  [[nodiscard]] std::string path() const {
    if (text.empty() || text.contains('\0'))
      reject("give a file name");
    return text.str();
  }
};

void setDisable(const Given &given, Settings &settings) {
  const auto names =
      llvm::map_range(vectorize::passTable(), std::mem_fn(&vectorize::Pass::shortName));
  for (const llvm::StringRef part : llvm::split(given.text, ',')) {
    const llvm::StringRef pass = part.trim();
    if (llvm::is_contained(names, pass))
      settings.pipeline.disabled.push_back(pass.str());
    else if (!pass.empty())
      Given{given.option, pass}.reject("use one of: " + llvm::join(names, ", "));
  }
}

void setDefine(const Given &given, Settings &settings) {
  const bool startsName =
      !given.text.empty() && (llvm::isAlpha(given.text[0]) || given.text[0] == '_');
  if (!startsName ||
      given.text.find_first_of(llvm::StringRef("\0\r\n", 3)) != llvm::StringRef::npos)
    given.reject("give NAME or NAME=VALUE, on one line");
  settings.defines.push_back(given.text.str());
}

void setConstant(const Given &given, Settings &settings) {
  const auto [name, value] = given.text.split('=');
  if (name.trim().empty() || value.trim().empty() || given.text.contains('\0'))
    given.reject("give NAME=NUMBER or NAME=[1,2,3]");
  settings.constants[name.trim().str()] = value;
}

void setStopAfter(const Given &given, Settings &settings) {
  settings.pipeline.stopAfter.reset();
  if (given.text != "all" && given.text.getAsInteger(10, settings.pipeline.stopAfter.emplace()))
    given.reject("give a number of runs, or all");
}

void setThreads(const Given &given, Settings &settings) {
  constexpr unsigned most = vectorize::LoopOptions::maxThreads;
  unsigned &threads = settings.pipeline.loop.threads = 0;
  if (given.text != "auto" &&
      (given.text.getAsInteger(10, threads) || threads == 0 || threads > most))
    given.reject(fmt::format("give a number from 1 to {}, or auto", most));
}

void setSkippedWorkaround(const Given &given, Settings &settings) {
  const std::vector<llvm::StringRef> names = vectorize::workaroundNames();
  if (!llvm::is_contained(names, given.text))
    given.reject("use one of: " + llvm::join(names, ", "));
  settings.pipeline.skippedWorkarounds.push_back(given.text.str());
}

void setStandard(const Given &given, Settings &settings) {
  if (!jit::isStandardName(given.text))
    given.reject("give a standard of C or C++, such as c11, gnu23 or c++17");
  settings.standard = given.text;
}

void setPrelude(const Given &given, Settings &settings) {
  settings.prelude = plainText(given.text);
  if (settings.prelude.size() > jit::maxSourceBytes || llvm::is_contained(settings.prelude, '\0'))
    Given{given.option, given.text.take_until([](char each) { return !llvm::isPrint(each); })}
        .reject(fmt::format("give source text of up to {}", formatBytes(jit::maxSourceBytes)));
}

template <std::vector<std::string> Settings::*list>
void addPath(const Given &given, Settings &settings) {
  (settings.*list).push_back(given.path());
}

/// What an option can change. Each includes the one before.
enum class Effect : std::uint8_t { Nothing, Code, Headers };

struct Row {
  OptionInfo info;
  void (*apply)(const Given &, Settings &);
  Effect effect = Effect::Code;
};

// Where values map onto an enumeration, they are in its order.
constexpr std::array rows = {
    Row{{"cpu", "NAME", "native", "The CPU to compile for, such as x86-64-v3"},
        [](const Given &given, Settings &settings) {
          unwrap(jit::checkCpuName(given.text));
          settings.cpu = given.text;
        },
        Effect::Headers},
    Row{{"target", "x86-64|aarch64", "x86-64",
         "The architecture; code for aarch64 is only emitted"},
        [](const Given &given, Settings &settings) {
          settings.architecture = static_cast<jit::Architecture>(given.choice());
        },
        Effect::Headers},
    Row{{"fp", "strict|portable|relaxed", "strict",
         "Exact results; the same bits on every machine, with vector math; or reordering"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.portable = given.choice() == 1;
          settings.pipeline.relaxed = given.choice() == 2;
        },
        Effect::Headers},
    Row{{"effort", "full|quick|tiered", "full",
         "The best code; the least compile time; or quick code now and full code soon"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.quick = given.choice() == 1;
          settings.isTiered = given.choice() == 2;
        }},
    Row{{"threads", "N", "1", "Threads for large loops, or auto for all CPUs"}, setThreads},
    Row{{"vectorizer", "own|llvm|none", "own", "Whose vectorizer runs"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.vectorizer = static_cast<jit::Vectorizer>(given.choice());
        }},
    Row{{"optimize", "on|off", "on", "With off, slow code that no optimizer has touched"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.optimizes = given.choice() == 0;
        }},
    Row{{"disable", "PASS", "", "Passes to leave out, by their names, such as loop,slp", true},
        setDisable},
    Row{{"stop-after", "N", "all", "Skip Lanewise's passes after N runs, to find one at fault"},
        setStopAfter},
    Row{{"skip-workaround", "NAME", "", "Leave code open to a known fault of LLVM, for tests",
         true},
        setSkippedWorkaround},
    Row{{"const", "NAME=VALUE", "", "Compile for this value of a parameter", true}, setConstant},
    Row{{"width", "auto|1|2|4|8|16|32|64", "auto", "Lanes in a vector, whatever the cost"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.loop.width = given.powerOfTwo();
        }},
    Row{{"interleave", "auto|1|2|4|8", "auto", "Vectors in one step of a loop"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.loop.interleave = given.powerOfTwo();
        }},
    Row{{"tail", "auto|masked|scalar", "auto", "What runs the last, partial vector"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.loop.tail = static_cast<vectorize::TailPolicy>(given.choice());
        }},
    Row{{"read-ahead", "on|off", "on", "Let loads pass an early exit, within a page"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.loop.readAhead = given.choice() == 0;
        }},
    Row{{"language", "auto|c|c++|ir", "auto", "The source's language; ir is text or bitcode"},
        [](const Given &given, Settings &settings) {
          settings.language = static_cast<jit::Language>(given.choice());
        },
        Effect::Headers},
    Row{{"std", "NAME", "", "The standard of C or C++, if not gnu17 or gnu++20"},
        setStandard,
        Effect::Headers},
    Row{{"wrapv", "on|off", "off", "Let signed integers wrap around"},
        [](const Given &given, Settings &settings) { settings.wrapsSigned = given.choice() == 0; },
        Effect::Headers},
    Row{{"strict-aliasing", "on|off", "on", "Take objects of different types to be apart"},
        [](const Given &given, Settings &settings) {
          settings.strictAliasing = given.choice() == 0;
        }},
    Row{{"define", "NAME[=VALUE]", "", "Define a macro", true}, setDefine},
    Row{{"include", "FOLDER", "", "Look for headers in a folder", true},
        addPath<&Settings::includePaths>,
        Effect::Headers},
    Row{{"system-include", "FOLDER", "", "The same for a library's headers, without warnings",
         true},
        addPath<&Settings::systemPaths>,
        Effect::Headers},
    Row{{"force-include", "FILE", "", "Include a header ahead of the source", true},
        addPath<&Settings::forcedIncludes>},
    Row{{"prelude", "TEXT", "", "Source that is parsed once, and comes ahead of every other"},
        setPrelude,
        Effect::Headers},
    Row{{"extra-source", "FILE", "", "Compile this file into the module too", true},
        addPath<&Settings::moreSources>},
    Row{{"kernel", "NAME", "", "Compile only this function, even if it is static", true},
        [](const Given &given, Settings &settings) {
          if (given.text.empty() || given.text.contains('\0'))
            given.reject("give the name of a function");
          settings.kernels.push_back(given.text.str());
        }},
    Row{{"library", "NAME", "", "Take symbols from this shared library", true},
        addPath<&Settings::libraries>,
        Effect::Nothing},
    Row{{"library-folder", "FOLDER", "", "Look for libraries in a folder", true},
        addPath<&Settings::libraryPaths>,
        Effect::Nothing},
    Row{{"source-name", "NAME", "", "What diagnostics call the source"},
        [](const Given &given, Settings &settings) { settings.sourceName = given.path(); }},
    Row{{"plans", "on|off", "off", "Put each loop's plan in the report"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.loop.describePlans = given.choice() == 0;
        }},
    Row{{"stages", "on|off", "off", "Put the IR after each pass in the report"},
        [](const Given &given, Settings &settings) {
          settings.pipeline.recordsStages = given.choice() == 0;
        }},
    Row{{"log", "on|off", "off", "Log each compile to standard error"},
        [](const Given &given, Settings &settings) { settings.log = given.choice() == 0; },
        Effect::Nothing},
    Row{{"debug", "off|gdb|perf", "off", "Tell this tool the names and lines of loaded code"},
        [](const Given &given, Settings &settings) {
          settings.debugTool = static_cast<jit::DebugTool>(given.choice());
        }},
    Row{{"cache", "off|memory|disk", "off", "Where to keep code for the next compile"},
        [](const Given &given, Settings &settings) {
          settings.cache.place = static_cast<jit::CachePlace>(given.choice());
        },
        Effect::Nothing},
    Row{{"cache-folder", "FOLDER", "", "The cache on disk, if not $XDG_CACHE_HOME/lanewise"},
        [](const Given &given, Settings &settings) { settings.cache.folder = given.path(); },
        Effect::Nothing},
    Row{{"cache-size", "BYTES", "256M", "The most that the cache holds, in each place"},
        [](const Given &given, Settings &settings) {
          settings.cache.bytes = parseBytes(given.option.name, given.text);
        },
        Effect::Nothing},
};

constexpr auto infos = [] {
  std::array<OptionInfo, rows.size()> result;
  std::ranges::transform(rows, result.begin(), &Row::info);
  return result;
}();

void applyOption(std::string_view name, std::string_view value, Settings &settings) {
  std::vector<std::string_view> names;
  for (const Row &row : rows) {
    if (row.info.name == name) {
      row.apply({row.info, value}, settings);
      return;
    }
    names.push_back(row.info.name);
  }
  throw Error(ErrorCode::BadOption,
              fmt::format("there is no option '{}'; {}", name, suggest(name, names)));
}

} // namespace

Options::Options(std::initializer_list<std::pair<std::string_view, std::string_view>> settings) {
  for (const auto &[name, value] : settings)
    set(name, value);
}

Options &Options::set(std::string_view name, std::string_view value) {
  Settings trial;
  applyOption(name, value, trial);
  settings_.emplace_back(name, value);
  return *this;
}

std::span<const OptionInfo> Options::table() { return infos; }

void applyOptions(const Options &options, Settings &settings) {
  for (const auto &[name, value] : options.settings())
    applyOption(name, value, settings);
}

Options optionsForHeaders(const Options &options) {
  Options kept;
  for (const auto &[name, value] : options.settings())
    if (std::ranges::find(rows, name, [](const Row &row) { return row.info.name; })->effect ==
        Effect::Headers)
      kept.set(name, value);
  return kept;
}

std::string canonicalForm(const Options &options) {
  // By name, so that the form does not change with the order of the table.
  std::array sorted = rows;
  std::ranges::sort(sorted, {}, [](const Row &row) { return row.info.name; });
  std::string bytes;
  for (const auto &[option, apply, effect] : sorted) {
    std::vector<std::string_view> values;
    for (const auto &[name, value] : options.settings())
      if (name == option.name && effect != Effect::Nothing) {
        values.resize(option.repeatable ? values.size() : 0);
        values.emplace_back(value);
      }
    for (const std::string_view value : values)
      if (value != option.defaultValue)
        bytes.append(option.name).append("=").append(value) += '\0';
  }
  return bytes += '\0';
}

} // namespace lanewise
