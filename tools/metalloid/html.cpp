#include "html.hpp"

#include <fmt/format.h>

#include <cmath>

namespace metalloid::command::html {
namespace {

constexpr const char* style = R"(
:root { color-scheme: light dark; --rule: #8885; --faint: #777 }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere }
h2 { margin: 2.2rem 0 .2rem } h3 { margin: .8rem 0 .3rem } p { margin: .3rem 0 }
table { border-collapse: collapse; width: 100%; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { border-bottom: 1px solid var(--rule); padding: .15rem .3rem; text-align: right }
th:first-child { text-align: left; font-weight: normal }
summary, .legend { font-size: .9rem; margin: .5rem 0 } summary { cursor: pointer; color: var(--faint) }
.s0 { color: #2a78d6 } .s1 { color: #d9730d } .s2 { color: #14967d } .s3 { color: #b052c0 }
.legend span { margin-right: 1rem; white-space: nowrap }
.plot { margin: 1.8rem 1.6rem 3rem 3rem } svg { display: block; width: 100%; height: 15rem; overflow: visible }
svg text { fill: var(--faint); font-size: 12px } svg line { stroke: var(--rule) }
svg g line { stroke: currentColor; stroke-width: 2 } svg circle { fill: currentColor }
.bars { display: grid; grid-template-columns: auto 1fr; gap: .6rem; align-items: center; font-size: .85rem }
.bars > div { padding-right: 3rem } .bars p { margin: 0; white-space: nowrap }
.bars i { display: inline-block; height: .8rem; margin-right: .3rem; background: currentColor }
.wrong { color: #d22; font-weight: bold }
@media (max-width: 34rem) { .minor { display: none } }
)";

std::string figure(double value) { return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2); }

double largest(const Chart& chart) {
  double most = 0;
  for (const Series& series : chart.series) most = std::max(most, std::ranges::max(series.values));
  return most;
}

// A round step that reaches the value in at most five.
double stepFor(double most) {
  const double power = std::pow(10, std::floor(std::log10(most / 5)));
  for (const double factor : {1, 2, 5})
    if (5 * factor * power >= most) return factor * power;
  return 10 * power;
}

std::string framed(const Chart& chart, const std::string& drawing) {
  std::string legend, rows = fmt::format("<tr><th>{}</th>", escaped(chart.axis));
  for (size_t s = 0; s < chart.series.size(); ++s) {
    legend += fmt::format("<span><b class=s{}>●</b> {}</span> ", s, escaped(chart.series[s].name));
    rows += fmt::format("<th>{}</th>", escaped(chart.series[s].name));
  }
  for (size_t i = 0; i < chart.labels.size(); ++i) {
    rows += fmt::format("</tr>\n<tr><th>{}</th>", escaped(chart.labels[i]));
    for (const Series& series : chart.series) rows += fmt::format("<td>{}</td>", figure(series.values[i]));
  }
  return fmt::format(
      "<p class=legend>{}</p>\n{}\n<details><summary>The numbers, in {}</summary><table>{}</tr></table></details>\n",
      legend, drawing, escaped(chart.unit), rows);
}

} // namespace

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text)
    result += std::string_view("<>&\"'").find(letter) == text.npos ? std::string(1, letter)
                                                                   : fmt::format("&#{};", int(letter));
  return result;
}

// Places are percentages, so that the text keeps its size at any width.
std::string lines(const Chart& chart) {
  const double step = stepFor(largest(chart));
  const int steps = int(std::ceil(largest(chart) / step));
  const auto x = [&](size_t i) { return 100.0 * double(i) / double(chart.labels.size() - 1); };
  const auto y = [&](double value) { return 100 - 100 * value / (steps * step); };
  std::string svg = fmt::format("<text x=-44 y=-14>{}</text><text x=50% y=100% dy=38 text-anchor=middle>{}</text>\n",
                                escaped(chart.unit), escaped(chart.axis));
  for (int tick = 0; tick <= steps; ++tick)
    svg +=
        fmt::format("<line x2=100% y1={0:.1f}% y2={0:.1f}% /><text x=-8 y={0:.1f}% dy=4 text-anchor=end>{1:g}</text>\n",
                    y(tick * step), tick * step);
  for (size_t i = 0; i < chart.labels.size(); ++i)
    svg += fmt::format("<text x={:.1f}% y=100% dy=20 text-anchor=middle{}>{}</text>\n", x(i),
                       i % 2 ? " class=minor" : "", escaped(chart.labels[i]));
  for (size_t s = 0; s < chart.series.size(); ++s) {
    const std::vector<double>& values = chart.series[s].values;
    svg += fmt::format("<g class=s{}>", s);
    for (size_t i = 0; i < values.size(); ++i) {
      if (i > 0)
        svg += fmt::format("<line x1={:.1f}% y1={:.1f}% x2={:.1f}% y2={:.1f}% />", x(i - 1), y(values[i - 1]), x(i),
                           y(values[i]));
      svg += fmt::format("<circle r=3.5 cx={:.1f}% cy={:.1f}%><title>{}</title></circle>\n", x(i), y(values[i]),
                         figure(values[i]));
    }
    svg += "</g>";
  }
  return framed(chart, fmt::format(R"(<div class=plot><svg role=img aria-label="{} against {}">{}</svg></div>)",
                                   escaped(chart.unit), escaped(chart.axis), svg));
}

std::string bars(const Chart& chart) {
  std::string rows;
  for (size_t i = 0; i < chart.labels.size(); ++i) {
    rows += fmt::format("<span>{}</span><div>", escaped(chart.labels[i]));
    for (size_t s = 0; s < chart.series.size(); ++s)
      rows += fmt::format(R"(<p><i class=s{} style="width: {:.1f}%"></i>{}</p>)", s,
                          100 * chart.series[s].values[i] / largest(chart), figure(chart.series[s].values[i]));
    rows += "</div>\n";
  }
  return framed(chart, fmt::format("<div class=bars>{}</div>", rows));
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!doctype html>
<html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style>
<h1>{0}</h1>
{2}</html>
)",
                     escaped(title), style, body);
}

} // namespace metalloid::command::html
