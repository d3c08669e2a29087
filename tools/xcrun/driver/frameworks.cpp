#include "driver/frameworks.hpp"

#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>

namespace metalloid::sdk {
namespace {

// They have no headers here, not even ones that refuse, so that __has_include tells the truth.
constexpr std::string_view missingFrameworks =
    "AVFoundation AppKit ApplicationServices AudioToolbox Carbon Cocoa CoreAudio CoreData CoreImage CoreML CoreMedia "
    "CoreServices CoreText CoreVideo GLKit GLUT GameController IOKit ImageIO MetalFX MetalPerformanceShadersGraph "
    "ModelIO OpenCL OpenGL SceneKit Security SpriteKit UIKit UniformTypeIdentifiers VideoToolbox Vision WebKit XCTest";

} // namespace

std::optional<std::string> providedFramework(const Layout& layout, const std::string& name) {
  for (const fs::path& library : fs::directory_iterator(layout.sdk("lib"))) {
    const std::string provided = library.stem().native().substr(3);
    if (llvm::StringRef(provided).equals_insensitive(name) || library.filename() == name) return provided;
  }
  return std::nullopt;
}

void refuseFramework(std::string_view name) {
  fail("Metalloid has no framework '{}'; it has what command-line programs need to compute with Metal", name);
}

void checkImports(const std::vector<Include>& includes, const Arguments& arguments) {
  const Words folders = arguments.valuesOf({"-I", "-isystem", "-idirafter", "-F", "-iframework"});
  for (const Include& include : includes) {
    const std::string framework = include.name.substr(0, include.name.find('/'));
    if (include.isConditional || include.isQuoted || !include.name.ends_with(".h")) continue;
    const auto supplies = [&](const fs::path& folder) {
      return fs::exists(folder / include.name) || fs::exists(folder / (framework + ".framework"));
    };
    if (llvm::is_contained(llvm::split(missingFrameworks, ' '), framework) && llvm::none_of(folders, supplies))
      refuseFramework(framework);
  }
}

} // namespace metalloid::sdk
