#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace metalloid::bench {
namespace {

constexpr int width = 760, margin = 16, lineHeight = 15, rowGap = 7;
// The axis is logarithmic, from 1/8 to 32, and a bar stops at its ends.
constexpr int leastPower = -3, mostPower = 5, pixelsPerPower = 58, parityX = 410;
constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#777777"};

std::string escaped(const std::string& text) {
  std::string result;
  for (const char letter : text) result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  return result;
}

class Chart {
public:
  std::string draw(const std::vector<Report>& reports) {
    text(margin, "Metalloid's speed as a multiple of each peer's, in the same run. Bars to the left are losses.");
    for (const Report& report : reports) draw(report);
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}" font-family="sans-serif" font-size="12">)"
        "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}{}</svg>\n",
        width, y_ + margin, grid_, shapes_);
  }

private:
  void text(double x, const std::string& words, const char* attributes = "") {
    shapes_ +=
        fmt::format("<text x=\"{:.0f}\" y=\"{}\" {}>{}</text>\n", x, y_ + lineHeight - 4, attributes, escaped(words));
  }

  const char* colourOf(const std::string& peer) {
    if (std::ranges::count(peers_, peer) == 0) peers_.push_back(peer);
    return colours[(std::ranges::find(peers_, peer) - peers_.begin()) % colours.size()];
  }

  void draw(const Report& report) {
    y_ += 2 * lineHeight;
    text(margin, report.device, R"(font-weight="bold" font-size="14")");
    y_ += lineHeight + rowGap;
    const int top = y_;
    for (const Row& row : report.rows) draw(row);
    for (int power = leastPower; power <= mostPower; ++power) {
      const int x = parityX + power * pixelsPerPower;
      grid_ += fmt::format("<path d=\"M{} {}V{}\" stroke=\"{}\"/>\n", x, top, y_, power ? "#e4e4e4" : "black");
      text(x, fmt::format("{}{}×", power < 0 ? "1/" : "", 1 << std::abs(power)), R"(text-anchor="middle" fill="#555")");
    }
    y_ += lineHeight;
  }

  void draw(const Row& row) {
    if (row.timings.size() < 2) return;
    text(margin, row.name + ", " + row.size);
    for (const Timing& peer : std::span(row.timings).subspan(1)) {
      const double ratio = row.speedUpOver(peer);
      const double length = pixelsPerPower * std::clamp<double>(std::log2(ratio), leastPower, mostPower);
      shapes_ +=
          fmt::format("<rect x=\"{:.1f}\" y=\"{}\" width=\"{:.1f}\" height=\"{}\" fill=\"{}\"/>\n",
                      parityX + std::min(length, 0.0), y_ + 1, std::abs(length), lineHeight - 2, colourOf(peer.runner));
      // The label is on the side of the axis that the bar leaves free.
      const bool correct = peer.correct && row.timings.front().correct;
      text(parityX + (length < 0 ? 5 : -5),
           fmt::format("{:.2f}× {}{}", ratio, peer.runner, correct ? "" : " (wrong result)"),
           length < 0 ? "" : R"(text-anchor="end")");
      y_ += lineHeight;
    }
    y_ += rowGap;
  }

  std::string grid_, shapes_;
  std::vector<std::string> peers_;
  int y_ = margin;
};

} // namespace

std::string drawChart(const std::vector<Report>& reports) { return Chart().draw(reports); }

} // namespace metalloid::bench
