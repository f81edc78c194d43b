#include "cli/explanation_page.hpp"

#include "cli/listings.hpp"
#include "cli/remote.hpp"
#include "cli/terminal.hpp"
#include "runtime/engine/source_file.hpp"
#include "server/assets.hpp"
#include "support/files.hpp"
#include "support/plain_text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

namespace lanewise::cli {
namespace {

using llvm::StringRef;

std::string escaped(StringRef text) {
  std::string html;
  llvm::raw_string_ostream out(html);
  llvm::printHTMLEscaped(text, out);
  return html;
}

std::string note(std::string_view kind, std::string_view label, const std::string &text,
                 const std::string &hint = {}) {
  return fmt::format(R"(<div class="note {}"><b>{}</b> {}{}</div>)", kind, escaped(label),
                     escaped(text), hint.empty() ? "" : "<br>Hint: " + escaped(hint));
}

std::string noteOn(const LoopReport &loop) {
  if (loop.vectorized) {
    const std::string details = withTechniques(
        fmt::format("{} × {}", countOf(loop.width, "lane"), loop.interleave), loop.techniques);
    return loop.reason.empty()
               ? note("good", "Vectorized", details)
               : note("caution", "Partly vectorized", details + "; " + loop.reason, loop.hint);
  }
  if (loop.code == "other-loop-chosen")
    return note("quiet", "Nested", loop.reason);
  return isGone(loop) ? note("quiet", "No loop", loop.reason, loop.hint)
                      : note("caution", "Scalar", loop.reason, loop.hint);
}

std::string noteOn(const RewriteReport &rewrite) {
  return rewrite.applied
             ? note("good", rewrite.pass, withTechniques(rewrite.subject, rewrite.techniques))
             : note("quiet", rewrite.pass, rewrite.subject + " left alone: " + rewrite.reason,
                    rewrite.hint);
}

std::string noteOn(const Diagnostic &diagnostic) {
  return diagnostic.severity == Severity::Note ? note("quiet", "Note", diagnostic.message)
                                               : note("caution", "Warning", diagnostic.message);
}

/// What is about another file, or about bitcode, comes first with its place.
std::string annotated(StringRef source, const std::string &name, const Report &report) {
  llvm::SmallVector<StringRef> lines;
  if (!source.contains('\0'))
    source.rtrim().split(lines, '\n');
  std::map<unsigned, std::string> notes;
  const auto add = [&](const auto &entry) {
    if (entry.file == name && entry.line > 0 && entry.line <= lines.size())
      notes[entry.line] += noteOn(entry);
    else
      notes[0] += fmt::format(R"(<div class="line"><span></span><code>{}:{}</code></div>{})",
                              escaped(entry.file), entry.line, noteOn(entry));
  };
  llvm::for_each(report.diagnostics, add);
  llvm::for_each(report.loops, add);
  llvm::for_each(report.rewrites, add);
  std::string html = notes[0];
  for (const auto [index, line] : llvm::enumerate(lines))
    html += fmt::format("<div class=\"line\"><span>{}</span><code>{}</code></div>{}\n", index + 1,
                        escaped(line.rtrim('\r')), notes[index + 1]);
  return html;
}

std::string fold(StringRef title, StringRef text) {
  return fmt::format("<details><summary>{}</summary><pre>{}</pre></details>\n", escaped(title),
                     escaped(text));
}

Emission assemblyOf(const Request &request, const std::string &source, const Options &options) {
  if (request.remote.empty())
    return Engine().emit(source, Format::Assembly, options);
  const RemoteModule module = connect(request).compile(source, options);
  return {module.code(Format::Assembly), module.report()};
}

} // namespace

void writeExplanation(const Request &request) {
  if (std::error_code absent; std::filesystem::equivalent(request.file, request.html, absent))
    throw Error(ErrorCode::BadOption,
                "the page would replace the source; give --html another path");
  const std::string source = readSource(request.file);
  Options options = namedAfter(request.file, request.options);
  const auto [assembly, report] =
      assemblyOf(request, source, options.set("plans", "on").set("stages", "on"));
  printDiagnostics(report.diagnostics);
  std::string name;
  for (const auto &[option, value] : options.settings())
    name = option == "source-name" ? value : name;

  std::string plans;
  for (const LoopReport &loop : report.loops)
    if (!loop.plan.empty())
      plans += fold(fmt::format("{}, line {}", loop.function, loop.line), loop.plan);
  std::string stages;
  for (const StageReport &stage : report.stages)
    if (!stage.ir.empty())
      stages += fold(stages.empty() ? "IR from the source" : "After " + stage.pass, stage.ir);
  writeFile(request.html,
            {fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0} · Lanewise</title>
<style>{1}{2}</style>
<main>
<h1>{0}</h1>
<p>{3} for {4}.</p>
<div class="source">{5}</div>
{6}{7}<h2>Stages</h2>
{8}{9}</main>
</html>
)",
                         escaped(name), server::findAsset("theme.css")->bytes,
                         server::findAsset("explanation.css")->bytes, loopSummary(report),
                         escaped(report.cpu), annotated(plainText(source), name, report),
                         plans.empty() ? "" : "<h2>Plans</h2>\n", plans, stages,
                         fold("Assembly", assembly))});
}

} // namespace lanewise::cli
