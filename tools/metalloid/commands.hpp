// The subcommands, a file each. One returns whether its results were right, and throws if it cannot do its job.
#pragma once

#include "calling/kernel.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace metalloid::command {

struct CommonOptions {
  std::string device; // empty for the default one
  bool json = false;
};

struct StreamOptions {
  uint64_t elements = 100'000'000;
  uint64_t times = 10;
};

struct ReduceOptions {
  uint64_t elements = 1 << 24;
  std::string kernel; // empty for all
};

struct MatmulOptions {
  uint64_t rows = 65520, columns = 16, inner = 120;
  std::string type = "float";
  uint64_t times = 5;
  bool sweep = false;
};

// A fault of the command line that shows only once the kernel is known.
struct BadUsage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct RunOptions {
  std::string file, kernel;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> saves; // the file for a parameter
  calling::CompileSettings settings{.logging = true};
  calling::Constants constants;
  calling::Grid grid;
  bool hasGrid = false, check = false, time = false;
};

struct ReportOptions {
  std::string file = "metalloid-report.html";
  bool quick = false;
};

struct ExecOptions {
  std::vector<std::string> command;
  bool darwin = false;
};

[[noreturn]] void exec(const ExecOptions& options);
bool info(const CommonOptions& common);
bool stream(const CommonOptions& common, const StreamOptions& options);
bool reduce(const CommonOptions& common, const ReduceOptions& options);
bool matmul(const CommonOptions& common, const MatmulOptions& options);
bool runKernel(const CommonOptions& common, const RunOptions& options);
bool report(const CommonOptions& common, const ReportOptions& options);

} // namespace metalloid::command
