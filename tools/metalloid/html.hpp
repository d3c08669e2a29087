// Pieces of a page that need no script, and fit any width.
#pragma once

#include <string>
#include <vector>

namespace metalloid::command::html {

struct Series {
  std::string name;
  std::vector<double> values; // one for each label
};

struct Chart {
  std::string axis, unit; // what the labels and the values are
  std::vector<std::string> labels;
  std::vector<Series> series;
};

std::string escaped(std::string_view text);

// Each has a legend, and its numbers in a table.
std::string lines(const Chart& chart);
std::string bars(const Chart& chart);

std::string page(std::string_view title, std::string_view body);

} // namespace metalloid::command::html
