#include "support/sarif.hpp"

#include "support/error.hpp"
#include "support/file.hpp"

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

namespace metalloid {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using llvm::StringRef;

const Json::json_pointer resultsPlace("/runs/0/results"), toolPlace("/runs/0/tool/driver/name");

Json emptyLog() {
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log[toolPlace] = "Metalloid";
  log[resultsPlace] = Json::array();
  return log;
}

std::string textOf(const Json& log) { return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

// A source that was given as text keeps the name that messages have for it.
std::string uriOf(const fs::path& file) {
  std::error_code problem;
  const fs::path real = fs::canonical(file, problem);
  std::string uri = problem ? "" : "file://";
  for (const char letter : (problem ? file : real).native())
    uri += llvm::isAlnum(letter) || StringRef("/-._~").contains(letter) ? std::string(1, letter)
                                                                        : "%" + llvm::toHex(StringRef(&letter, 1));
  return uri;
}

// Services want a place for every finding, so one about no line is put at the program.
Json locationOf(StringRef file, StringRef line, StringRef column) {
  Json place;
  place["artifactLocation"]["uri"] = uriOf(file.empty() ? "/proc/self/exe" : file.str());
  if (unsigned number = 0; llvm::to_integer(line, number) && number > 0) place["region"]["startLine"] = number;
  if (unsigned number = 0; llvm::to_integer(column, number) && number > 0) place["region"]["startColumn"] = number;
  return {{"physicalLocation", place}};
}

void addResults(Json& log, std::string_view diagnostics, std::string_view rule) {
  static const llvm::Regex heading("^(([^ ].*):([0-9]+):([0-9]+): )?(fatal error|error|warning|note|help): (.*)"),
      group(" \\[(-Werror,)?-W([^]]*)]$");
  std::vector<Json> found;
  for (const StringRef line : llvm::split(diagnostics, '\n')) {
    llvm::SmallVector<StringRef> parts, option;
    if (!heading.match(line, &parts)) continue;
    const StringRef severity = parts[5], message = parts[6];
    Json location = locationOf(parts[2], parts[3], parts[4]);
    if (severity == "warning" || severity.ends_with("error")) {
      const bool hasGroup = group.match(message, &option);
      found.push_back({{"ruleId", hasGroup ? std::string_view(option[2]) : rule},
                       {"level", severity == "warning" ? "warning" : "error"},
                       {"message", {{"text", message.drop_back(hasGroup ? option[0].size() : 0).str()}}},
                       {"locations", Json::array({location})}});
    } else if (!found.empty() && parts[2].empty()) {
      found.back()["message"]["text"].get_ref<std::string&>() += "\n" + line.str();
    } else if (!found.empty()) {
      Json& related = found.back()["relatedLocations"];
      location.update({{"id", related.size()}, {"message", {{"text", message.str()}}}});
      related.push_back(std::move(location));
    }
  }
  Json& results = log[resultsPlace];
  for (Json& result : found)
    if (llvm::find(results, result) == results.end()) results.push_back(std::move(result));
}

// Set before the program or the compiler can change the working folder.
const fs::path logPath = [] {
  const char* name = std::getenv("METALLOID_SARIF");
  std::error_code ignored;
  return name ? fs::absolute(name, ignored) : fs::path();
}();

void addToLog(std::string_view diagnostics, std::string_view rule) {
  // The file is replaced whole, so it is its folder that writers take turns at.
  const int folder = open(logPath.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) throw std::system_error(errno, std::generic_category());
  const llvm::scope_exit release([&] { close(folder); });
  while (flock(folder, LOCK_EX) != 0 && errno == EINTR) {
  }

  if (fs::exists(logPath) && !fs::is_regular_file(logPath)) fail("it is not a file");
  const std::string before = readFile(logPath).value_or("");
  Json log = before.empty() ? emptyLog() : Json::parse(before, nullptr, /*allow_exceptions=*/false);
  if (!log.is_object() || log.value(toolPlace, "") != "Metalloid")
    fail("it holds something other than Metalloid's findings");
  addResults(log, diagnostics, rule);
  if (const std::string after = textOf(log); after != before)
    if (const std::error_code problem = replaceFile(logPath, {after})) throw std::system_error(problem);
}

} // namespace

std::string sarifOf(std::string_view diagnostics, std::string_view rule) {
  Json log = emptyLog();
  addResults(log, diagnostics, rule);
  return textOf(log);
}

void recordSarif(std::string_view diagnostics, std::string_view rule) try {
  if (!logPath.empty()) addToLog(diagnostics, rule);
} catch (const std::exception& problem) {
  complain(fmt::format("cannot add findings to '{}': {}", logPath.native(), problem.what()));
}

} // namespace metalloid
