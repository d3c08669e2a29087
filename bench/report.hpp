// The results, and the forms in which they are shown.
#pragma once

#include <string>
#include <vector>

namespace metalloid::bench {

struct Timing {
  std::string runner;
  double seconds = 0;
  bool correct = false;
  bool sameKernel = false; // such peers count towards the geometric mean
};

// What one run does, from which a rate follows. There is no rate if `amount` is 0.
struct Work {
  double amount = 0;
  std::string unit;
};

inline Work gigabytes(size_t bytes) { return {double(bytes) / 1e9, "GB"}; }

struct Row {
  std::string size;
  Work work;
  std::vector<Timing> timings; // Metalloid's, then its peers'
  std::string name;            // filled in by the frame

  double speedUpOver(const Timing& peer) const { return peer.seconds / timings.front().seconds; }
};

struct Report {
  std::string device;
  std::vector<Row> rows;
};

// The set that a job named SET/NAME is in, or nothing. Each set has its own geometric mean.
std::string setOf(const std::string& job);

void printHeading(const Report& report);
void printRow(const Row& row);
void printSummary(const Report& report);

std::string toJson(const std::vector<Report>& reports);
std::vector<Report> fromJson(const std::string& text);

// An SVG of Metalloid's speed as a multiple of each peer's.
std::string drawChart(const std::vector<Report>& reports);

} // namespace metalloid::bench
