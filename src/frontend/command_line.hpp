// The arguments of `metal`, which are Clang's in form.
#pragma once

#include "frontend/compile.hpp"

#include <optional>
#include <span>

namespace metalloid::frontend {

struct CommandLine {
  // In the order in which one overrides another.
  enum class Action { Link, Compile, Check, Preprocess, ListDependencies, ShowVersion, ShowHelp };

  Action action = Action::Link;
  Options options{.recordSources = false};
  Printing printing;
  std::vector<std::string> inputs;
  std::string output;
  std::string workingFolder; // where every relative path starts
  bool showsIncludes = false;
  bool printsSarif = false;

  bool isDynamicLibrary = false;
  std::optional<std::string> installName;
  std::vector<std::string> libraryFolders, libraryNames; // of -L and -l

  bool writesDependencies = false;
  bool addsPhonyTargets = false;
  std::string dependencyFile;
  std::string dependencyTarget; // already quoted for make
};

// Throws an Error that names the argument which is unknown, or lacks its value.
CommandLine parseCommandLine(std::span<const std::string> arguments);

// The words of a line, which may quote them as a shell does.
std::vector<std::string> splitCommandLine(std::string_view line);

// A path as a makefile spells it.
std::string quoteForMake(std::string_view path);

} // namespace metalloid::frontend
