#include "bench/chart.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <array>

namespace lanewise::bench {
namespace {

constexpr std::array series{Contender::Lanewise, Contender::Clang, Contender::Gcc};

constexpr int width = 760;
constexpr int margin = 24;
constexpr int plotLeft = 140;
constexpr int plotWidth = width - plotLeft - 70;
constexpr int plotTop = 104;
constexpr int barPitch = 14;
constexpr int groupPitch = barPitch * series.size() + 12;

// The chart has a background of its own, so it is legible even where the page's theme is not the
// one that the browser reports.
constexpr std::string_view style = R"(<style>
text { font: 12px -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #59636e }
.strong { font-weight: 600; fill: #1f2328 }
.title { font-size: 17px }
.card { fill: #ffffff; stroke: #d1d9e0 }
.baseline { stroke: #59636e; stroke-dasharray: 3 3 }
.Lanewise { fill: #0969da } .Clang { fill: #d98a1f } .GCC { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #9198a1 } .strong { fill: #f0f6fc }
  .card { fill: #0d1117; stroke: #3d444d } .baseline { stroke: #9198a1 }
  .Lanewise { fill: #4493f8 } .GCC { fill: #656c76 }
}
</style>
)";

std::string text(double x, int y, std::string_view classes, std::string_view content) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(content, stream);
  return fmt::format("<text x='{:.1f}' y='{}' class='{}'>{}</text>\n", x, y, classes, escaped);
}

std::string bar(int x, int y, double length, Contender contender) {
  return fmt::format("<rect x='{}' y='{}' width='{:.1f}' height='{}' rx='2' class='{}'/>\n", x, y,
                     length, barPitch - 2, nameOf(contender));
}

std::string legend(const Provenance &provenance) {
  const std::array<std::string, series.size()> labels{
      "Lanewise", fmt::format("Clang {} -O3", provenance.clangVersion),
      fmt::format("GCC {} -O3", provenance.gccVersion)};
  std::string svg;
  for (std::size_t index = 0; index < series.size(); ++index) {
    const int x = plotLeft + 150 * index;
    svg += bar(x, plotTop - 30, barPitch - 2, series[index]);
    svg += text(x + 18, plotTop - 20, "", labels[index]);
  }
  return svg;
}

std::string drawGroup(const Group &group, int top, double scale) {
  std::string svg = text(margin, top + 17, "strong", group.name);
  svg += text(margin, top + 32, "", fmt::format("{} kernels", group.results.size()));
  for (const Contender contender : series) {
    const double speed = meanSpeedOverScalar(group.results, contender);
    svg += bar(plotLeft, top, speed * scale, contender);
    svg += text(plotLeft + std::max(speed, 1.0) * scale + 6, top + 10,
                contender == Contender::Lanewise ? "strong" : "", fmt::format("{:.1f}×", speed));
    top += barPitch;
  }
  return svg;
}

} // namespace

std::string drawChart(std::span<const Result> results, const Provenance &provenance) {
  std::vector<Group> groups = groupsOf(results);
  std::ranges::sort(groups, std::greater{}, [](const Group &group) {
    return meanSpeedOverScalar(group.results, Contender::Lanewise);
  });
  double fastest = 1;
  for (const Group &group : groups)
    for (const Contender contender : series)
      fastest = std::max(fastest, meanSpeedOverScalar(group.results, contender));
  const double scale = plotWidth / fastest;
  const int plotBottom = plotTop + groupPitch * groups.size();
  const int height = plotBottom + 34;

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img'>\n<title>Speed over scalar code, by folder of kernels</title>\n{2}"
      "<rect x='.5' y='.5' width='{3}' height='{4}' rx='6' class='card'/>\n",
      width, height, style, width - 1, height - 1);
  svg += text(margin, 34, "strong title", "Speed over scalar code");
  svg += text(margin, 54, "",
              fmt::format("Geometric mean for each folder of kernels; one thread, code for {}. "
                          "Longer is faster.",
                          provenance.cpu));
  svg += legend(provenance);
  for (std::size_t index = 0; index < groups.size(); ++index)
    svg += drawGroup(groups[index], plotTop + groupPitch * index, scale);
  svg += fmt::format("<path d='M{:.1f} {}V{}' class='baseline'/>\n", plotLeft + scale, plotTop - 6,
                     plotBottom);
  svg += text(plotLeft + scale - 6, plotBottom + 14, "", "1× is scalar code");
  return svg + "</svg>\n";
}

} // namespace lanewise::bench
