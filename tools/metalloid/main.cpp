#include "commands.hpp"
#include "matrices.hpp"
#include "reductions.hpp"
#include "values.hpp"

#include <CLI/CLI.hpp>
#include <Metalloid/Metalloid.hpp>

namespace metalloid::command {
namespace {

constexpr int failed = 1, badUsage = 2, cannotRun = 126, notFound = 127;

// An option whose text goes to `take`. What that refuses is bad usage.
CLI::Option* addParsed(CLI::App& command, const char* name, const char* form, const char* help,
                       const std::function<void(const std::string&)>& take) {
  const auto takeAll = [name, take](const CLI::results_t& texts) {
    try {
      std::ranges::for_each(texts, take);
    } catch (const std::invalid_argument& problem) {
      throw CLI::ValidationError(name, problem.what());
    }
    return true;
  };
  return command.add_option(name, takeAll, help)->type_name(form);
}

// CLI11's own conversion would read 010 as octal, and wrap -1 around.
void addCount(CLI::App& command, const char* name, uint64_t& count, uint64_t least, const char* help) {
  addParsed(command, name, "N", help, [&count, least](const std::string& text) {
    count = countIn(text, least);
  })->default_str(std::to_string(count));
}

std::pair<std::string, std::string> nameAndValue(const std::string& text) {
  const size_t sign = text.find('=');
  if (sign == 0 || sign == text.npos) throw std::invalid_argument("'" + text + "' is not a name, = and a value");
  return {text.substr(0, sign), text.substr(sign + 1)};
}

void addGridOptions(CLI::App& command, calling::Grid& grid) {
  constexpr const char* form = "X[,Y,Z]";
  CLI::Option* threads =
      addParsed(command, "--grid", form, "Threads; by default one for each texel of the first texture that is written",
                [&](const auto& text) { grid.size = sizeIn(text); });
  addParsed(command, "--threadgroups", form, "Threadgroups, instead of --grid", [&](const auto& text) {
    grid.size = sizeIn(text);
    grid.countsThreadgroups = true;
  })->excludes(threads);
  addParsed(command, "--threadgroup", form, "Threads in each; by default 256 in all",
            [&](const auto& text) { grid.threadgroup = sizeIn(text); });
}

void addRunOptions(CLI::App& command, RunOptions& options) {
  command.add_option("file", options.file, "A .metal, .air or .metallib file")->required();
  command.add_option("kernel", options.kernel, "The kernel's name")->required();
  // As a positional list, CLI11 would split [1,2] into two values, and take -inf for an option.
  command.allow_extras()->footer(
      "After the kernel, [NAME=]VALUE for each parameter: 1,2,3, zeros:N, range:N or FILE.npy. A texture takes "
      "FILE.png, FILE.npy or zeros:W,H, and a sampler filter::linear,address::repeat");
  command.parse_complete_callback([&] {
    options.arguments = command.remaining();
    for (const std::string& argument : options.arguments)
      if (argument.starts_with("--")) throw CLI::ExtrasError({argument});
    options.hasGrid = command.count("--grid") + command.count("--threadgroups") > 0;
  });
  addGridOptions(command, options.grid);
  addParsed(command, "--save", "NAME=FILE", "Save an array as .npy or .png, instead of printing it",
            [&](const auto& text) {
              if (!options.saves.insert(nameAndValue(text)).second)
                throw std::invalid_argument("an array is named twice");
            })
      ->take_all();
  addParsed(command, "--constant", "NAME=VALUE", "Set a function constant", [&](const auto& text) {
    const auto [name, value] = nameAndValue(text);
    options.constants[name] = numbersIn(value);
  })->take_all();
  addParsed(command, "-D", "NAME[=VALUE]", "Define a macro", [&](const std::string& text) {
    const auto [name, value] = nameAndValue(text.find('=') == text.npos ? text + "=1" : text);
    options.settings.macros[name] = value;
  })->take_all();
  addParsed(command, "-I", "FOLDER", "Look for included files there", [&](const auto& text) {
    options.settings.includeFolders.push_back(text);
  })->take_all();
  addParsed(command, "-W", "WARNING", "Set a warning, as in -Wall or -Werror=portability",
            [&](const std::string& text) { options.settings.warningOptions.push_back("-W" + text); })
      ->take_all();
  command.add_flag_callback(
      "-w", [&] { options.settings.warningOptions.emplace_back("-w"); }, "Hide the compiler's warnings");
  command.add_flag_callback(
      "--no-fast-math", [&] { options.settings.fastMath = false; }, "Compile with safe math and precise functions");
  command.add_flag("--check", options.check, "Run on the CPU, under the checker");
  command.add_flag("--time", options.time, "Print the device's time for the fastest of several runs");
}

// Takes the command of `exec` off the line, so that none of its words is read as an option of ours.
std::vector<std::string> takeCommand(int& argc, char** argv) {
  if (argc < 2 || argv[1] != std::string_view("exec")) return {};
  char** const end = argv + argc;
  char** first =
      std::find_if(argv + 2, end, [](std::string_view word) { return word == "--" || !word.starts_with('-'); });
  argc = first - argv;
  if (first != end && *first == std::string_view("--")) ++first;
  return {first, end};
}

// Fails with the status that a shell would give.
int execOrFail(const ExecOptions& options) try { exec(options); } catch (const std::system_error& problem) {
  std::fprintf(stderr, "metalloid: %s\n", problem.what());
  return problem.code() == std::errc::no_such_file_or_directory ? notFound : cannotRun;
}

int run(int argc, char** argv) {
  CLI::App app("Runs Metal compute kernels on the CPU or an NVIDIA GPU.", "metalloid");
  app.set_version_flag("--version", std::string("metalloid ") + Metalloid::version());
  app.require_subcommand(0, 1);
  app.failure_message(
      [](const CLI::App*, const CLI::Error& error) { return std::string("metalloid: ") + error.what() + '\n'; });

  CommonOptions common;
  std::function<bool()> chosen;
  const auto add = [&](const char* name, const char* help, const std::function<bool()>& action) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_option("--device", common.device, "cpu, cuda or cuda:N; overrides METALLOID_DEVICE")->type_name("NAME");
    command.add_flag("--json", common.json, "Print the results as JSON");
    return *command.callback([&chosen, action] { chosen = action; });
  };

  ExecOptions executing{.command = takeCommand(argc, argv)};
  CLI::App& execCommand = *app.add_subcommand("exec", "Run a command that was written for macOS");
  execCommand.add_flag("--darwin", executing.darwin, "Also tell CMake and uname that this is macOS on arm64");
  execCommand.footer("After the options, the command: a compiler's line, make, cmake, pip or a script");
  execCommand.callback([&] {
    if (executing.command.empty()) throw CLI::RequiredError("a command to run");
  });

  add("info", "List the devices and their limits", [&] { return info(common); });

  StreamOptions streaming;
  CLI::App& streamCommand = add("stream", "Measure memory bandwidth", [&] { return stream(common, streaming); });
  addCount(streamCommand, "elements", streaming.elements, 4, "Floats in each array, rounded down to a multiple of 4");
  addCount(streamCommand, "times", streaming.times, 1, "Timed runs of each kernel, after one warm-up");

  ReduceOptions reducing;
  CLI::App& reduceCommand =
      add("reduce", "Time a map and five reductions beside a CPU loop", [&] { return reduce(common, reducing); });
  addCount(reduceCommand, "elements", reducing.elements, 1, "Random integers to work on");
  std::vector<std::string> kernels{mapName};
  for (const Reduction& reduction : reductions) kernels.emplace_back(reduction.name);
  reduceCommand.add_option("--kernel", reducing.kernel, "Run only this kernel")->check(CLI::IsMember(kernels));

  MatmulOptions multiplying;
  CLI::App& matmulCommand =
      add("matmul", "Time a matrix product beside BLAS on the CPU", [&] { return matmul(common, multiplying); });
  addCount(matmulCommand, "rows", multiplying.rows, 1, "Of A and the result");
  addCount(matmulCommand, "columns", multiplying.columns, 1, "Of B and the result");
  addCount(matmulCommand, "inner", multiplying.inner, 1, "Columns of A, and rows of B");
  addCount(matmulCommand, "--times", multiplying.times, 1, "Timed runs, after one warm-up");
  std::vector<std::string> types;
  std::ranges::transform(elementTypes, std::back_inserter(types), &ElementType::name);
  matmulCommand.add_option("--type", multiplying.type, "Of the elements")
      ->check(CLI::IsMember(types))
      ->capture_default_str();
  CLI::Option* rows = matmulCommand.get_option("rows")->needs("columns", "inner");
  matmulCommand.add_flag("--sweep", multiplying.sweep, "Find the size of square from which the device is ahead")
      ->excludes(rows);

  RunOptions running;
  addRunOptions(add("run", "Run one kernel, with no host code", [&] { return runKernel(common, running); }), running);

  ReportOptions reporting;
  CLI::App& reportCommand =
      add("report", "Write an HTML page of the devices and their speed", [&] { return report(common, reporting); });
  reportCommand.add_option("file", reporting.file, "The page")->capture_default_str();
  reportCommand.add_flag("--quick", reporting.quick, "Measure small sizes only");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : badUsage;
  }
  if (execCommand.parsed()) return execOrFail(executing);
  if (!chosen) {
    std::cerr << app.help();
    return badUsage;
  }
  const auto pool = calling::newPool();
  if (!chosen()) throw std::runtime_error("a result is wrong");
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the results");
  return 0;
}

} // namespace
} // namespace metalloid::command

int main(int argc, char** argv) {
  try {
    return metalloid::command::run(argc, argv);
  } catch (const metalloid::command::BadUsage& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return metalloid::command::badUsage;
  } catch (const metalloid::calling::Fault&) {
    return metalloid::command::failed;
  } catch (const std::bad_alloc&) {
    std::fputs("metalloid: the host is out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "metalloid: %s\n", error.what());
  }
  return metalloid::command::failed;
}
