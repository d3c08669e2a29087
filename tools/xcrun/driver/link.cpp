#include "driver/link.hpp"

#include "driver/assembly.hpp"
#include "driver/frameworks.hpp"
#include "support/error.hpp"
#include "support/file.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace metalloid::sdk {
namespace {

// By their count of values. Those that `option` does not translate concern Mach-O alone, and are dropped.
constexpr std::string_view applesOptions[] = {
    "-ObjC -adhoc_codesign -all_load -application_extension -bind_at_load -bundle -dead_strip -dead_strip_dylibs "
    "-dylib -dynamic -dynamiclib -export_dynamic -fatal_warnings -fixup_chains -flat_namespace "
    "-headerpad_max_install_names -ld_classic -ld_new -no_adhoc_codesign -no_compact_unwind -no_deduplicate "
    "-no_fixup_chains -no_pie -no_uuid -no_warn_duplicate_libraries -no_weak_imports -noall_load -prebind "
    "-reproducible -search_dylibs_first -search_paths_first -single_module -twolevel_namespace",
    "-U -add_ast_path -arch -bundle_loader -cache_path_lto -compatibility_version -current_version -dependency_info "
    "-dylib_compatibility_version -dylib_current_version -dylib_install_name -exported_symbol -exported_symbols_list "
    "-filelist -force_load -framework -headerpad -install_name -macos_version_min -macosx_version_min -map "
    "-multiply_defined -needed_framework -needed_library -objc_abi_version -object_path_lto -order_file "
    "-pagezero_size -reexport_framework -reexport_library -rpath -sdk_version -stack_size -syslibroot -undefined "
    "-unexported_symbol -unexported_symbols_list -weak_framework -weak_library",
    "", "-platform_version -sectalign -sectcreate -segprot"};

const std::map<std::string_view, std::string> renamedOptions = {
    {"-bind_at_load", "-znow"},
    {"-dead_strip", "--gc-sections"},
    {"-dead_strip_dylibs", "--as-needed"},
    {"-export_dynamic", "--export-dynamic"},
    {"-fatal_warnings", "--fatal-warnings"},
};

// Parts of the system on macOS, with what takes their place.
const std::map<std::string_view, Words> renamedLibraries = {
    {"System", {}}, {"c++", {"-lstdc++"}}, {"c++abi", {"-lstdc++"}}, {"objc", {}}, {"omp", {"-fopenmp"}}};

// One at a time, since -Wl would split a path at its commas.
Words forLinker(const Words& words) {
  Words passed;
  for (const std::string& word : words) llvm::append_values(passed, "-Xlinker", word);
  return passed;
}

std::string withOrigin(std::string path) {
  for (const std::string_view place : {"@loader_path", "@executable_path"})
    if (const size_t at = path.find(place); at != path.npos) path.replace(at, place.size(), "$ORIGIN");
  return path;
}

// Without blank lines and comments.
Words linesOf(const std::string& path) {
  const auto text = readFile(path);
  if (!text) fail("cannot read '{}': {}", path, std::strerror(errno));
  llvm::StringRef rest = *text;
  rest.consume_front("\xEF\xBB\xBF");
  Words lines;
  for (const llvm::StringRef line : llvm::split(rest, '\n'))
    if (!line.trim().empty() && !line.ltrim().starts_with('#')) lines.push_back(line.trim().str());
  return lines;
}

// Mach-O puts an underscore before each name.
Words exportingOnly(const Arguments& arguments) {
  Words symbols = arguments.valuesOf({"-exported_symbol"});
  for (const std::string& list : arguments.valuesOf({"-exported_symbols_list"}))
    llvm::append_range(symbols, linesOf(list));
  if (symbols.empty()) return {};
  std::string script = "{ global: ";
  for (const std::string& symbol : symbols) script += symbol.substr(symbol.starts_with('_')) + "; ";
  return {"--version-script=" + inheritedFile(script + "local: *; };")};
}

} // namespace

std::optional<unsigned> valueCountInApplesLinker(std::string_view option) {
  for (const auto& [count, options] : llvm::enumerate(applesOptions))
    if (!option.empty() && llvm::is_contained(llvm::split(options, ' '), llvm::StringRef(option))) return count;
  return std::nullopt;
}

LinkTranslator::LinkTranslator(const Layout& layout, int clangVersion, const Arguments& arguments)
    : layout_(layout), clangVersion_(clangVersion), arguments_(arguments) {}

// Apple's linker looks into an archive wherever on the line it stands, as others do only within a group.
bool LinkTranslator::groupsArchives() const { return !arguments_.has({"--start-group", "-start-group", "-("}); }

Words LinkTranslator::opening() const { return groupsArchives() ? forLinker({"--start-group"}) : Words(); }

Words LinkTranslator::translate(const Argument& argument) {
  if (argument.kind == Argument::Kind::Input) return file(argument.name);
  if (valueCountInApplesLinker(argument.name)) return option(argument.name, argument.values);
  for (const std::string_view prefix : {"-l", "-weak-l", "-needed-l", "-reexport-l", "-hidden-l"})
    if (argument.name.starts_with(prefix) && argument.name != prefix)
      return library(argument.name.substr(prefix.size()));
  return forLinker({withOrigin(argument.name)});
}

Words LinkTranslator::option(const std::string& name, const Words& values) {
  if (renamedOptions.contains(name)) return forLinker({renamedOptions.at(name)});
  if (name == "-dynamiclib" || name == "-dylib" || name == "-bundle") return {"-shared"};
  if (name.ends_with("framework")) return framework(values[0], name != "-weak_framework");
  if (name.ends_with("_library") || name == "-force_load") return file(values[0]);
  if (name == "-filelist") return fileList(values);
  if (name == "-rpath") return forLinker({"-rpath", withOrigin(values[0])});
  if (name == "-map") return forLinker({"-Map", values[0]});
  if (name == "-sectcreate") return {"-Qunused-arguments"};
  if (name == "-undefined" && values[0] != "error") return forLinker({"--unresolved-symbols=ignore-all"});
  if (name == "-install_name" || name == "-dylib_install_name") {
    llvm::StringRef installed = values[0];
    installed.consume_front("@rpath/");
    return forLinker({"-soname", withOrigin(installed.str())});
  }
  return {};
}

Words LinkTranslator::framework(const std::string& name, bool isRequired) {
  for (const fs::path folder : arguments_.valuesOf({"-F"}))
    if (const fs::path own = folder / (name + ".framework") / name; fs::exists(own)) return {fs::absolute(own)};
  const auto provided = providedFramework(layout_, name);
  if (!provided && isRequired) refuseFramework(name);
  if (!provided) return {};
  namesFramework_ = true;
  needsBlas_ = needsBlas_ || *provided == "Accelerate" || *provided == "vecLib";
  return {};
}

Words LinkTranslator::library(const std::string& name) {
  if (renamedLibraries.contains(name)) return renamedLibraries.at(name);
  for (const fs::path folder : arguments_.valuesOf({"-L"})) {
    const std::string stem = folder / ("lib" + name);
    if (isInAnSdk(stem) && fs::exists(stem + ".so")) return file(stem + ".so");
    if (fs::exists(stem + ".so")) break;
    if (fs::exists(stem + ".dylib")) {
      runPaths_.insert(fs::canonical(folder));
      return {"-l:lib" + name + ".dylib"};
    }
    if (fs::exists(stem + ".a")) return loadsWhole(stem + ".a") ? file(stem + ".a") : Words{"-l" + name};
  }
  return {"-l" + name};
}

Words LinkTranslator::file(const fs::path& path) {
  // What CMake's find_library found.
  if (isInAnSdk(path.native()) && path.extension() == ".so") return framework(path.filename(), true);
  if (path.extension() == ".dylib") runPaths_.insert(fs::absolute(path).lexically_normal().parent_path());
  if (path.extension() != ".a" || !loadsWhole(path)) return {path};
  if (!wholeArchives_.insert(fs::weakly_canonical(path)).second) return {};
  return forLinker({"--whole-archive", path, "--no-whole-archive"});
}

Words LinkTranslator::fileList(const Words& values) {
  const auto [list, folder] = llvm::StringRef(values[0]).split(',');
  Words files;
  for (const std::string& line : linesOf(list.str())) llvm::append_range(files, file(fs::path(folder.str()) / line));
  return files;
}

bool LinkTranslator::loadsWhole(const fs::path& archive) const {
  if (arguments_.has({"-all_load"})) return true;
  for (const std::string& forced : arguments_.valuesOf({"-force_load"}))
    if (fs::weakly_canonical(forced) == fs::weakly_canonical(archive)) return true;
  if (!arguments_.has({"-ObjC"})) return false;
  // No symbol leads the linker to a category, or to a class that is found by its name.
  const std::string bytes = readFile(archive).value_or("");
  return bytes.find("objc_catlist") != bytes.npos || bytes.find("objc_classlist") != bytes.npos;
}

Words LinkTranslator::systemLibraries() const {
  Words words = {"-rpath", layout_.library().parent_path(), "--push-state"};
  llvm::append_values(words, namesFramework_ ? "--no-as-needed" : "--as-needed", layout_.library(), "--as-needed",
                      "-lm");
  const fs::path bundledBlas = layout_.bundled() / "libopenblas.so.0";
  if (needsBlas_ && fs::exists(bundledBlas))
    llvm::append_values(words, bundledBlas, "-rpath", layout_.bundled());
  else if (needsBlas_)
    words.emplace_back("-l:libopenblas.so.0");
  words.emplace_back("--pop-state");
  // Clang 14 expects a half in another register than the one in which libgcc returns it.
  if (clangVersion_ == 14) words.emplace_back("--wrap=__truncdfhf2");
  return words;
}

Words LinkTranslator::closing() const {
  Words words = exportingOnly(arguments_);
  if (groupsArchives()) words.emplace_back("--end-group");
  // The runtime finds classes through the bounds of their sections, which lld does not count as a use.
  if (arguments_.has({"-dead_strip", "--gc-sections", "-gc-sections"}) &&
      !llvm::is_contained(arguments_.valuesOf({"-fuse-ld="}), "gold"))
    words.emplace_back("-znostart-stop-gc");

  for (const fs::path& folder : runPaths_) llvm::append_values(words, "-rpath", folder);
  // On macOS every program has dispatch, blocks, Mach and the math library without asking.
  if (namesFramework_ || !arguments_.has({"-static", "-static-pie", "-r", "-nostdlib", "-nodefaultlibs"}))
    llvm::append_range(words, systemLibraries());

  words = forLinker(words);
  if (const Words sections = arguments_.valuesOf({"-sectcreate"}); !sections.empty())
    llvm::append_values(words, "-x", "assembler", inheritedFile(assemblyOfSections(sections)));
  return words;
}

} // namespace metalloid::sdk
