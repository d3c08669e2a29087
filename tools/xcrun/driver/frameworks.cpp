#include "driver/frameworks.hpp"

#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace metalloid::sdk {
namespace {

// They have no headers here, not even ones that refuse, so that __has_include tells the truth.
constexpr std::string_view missingFrameworks =
    "AVFoundation AppKit ApplicationServices AudioToolbox Carbon Cocoa CoreAudio CoreData CoreImage CoreML CoreMedia "
    "CoreServices CoreText CoreVideo GLKit GLUT GameController IOKit ImageIO MetalFX MetalPerformanceShadersGraph "
    "ModelIO OpenCL OpenGL SceneKit Security SpriteKit UIKit UniformTypeIdentifiers VideoToolbox Vision WebKit XCTest";

std::optional<fs::path> findInAnyCase(fs::path found, const fs::path& relative) {
  for (const fs::path& part : relative) {
    std::error_code noFolder;
    const auto entry = llvm::find_if(fs::directory_iterator(found, noFolder), [&](const fs::path& each) {
      return llvm::StringRef(each.filename().native()).equals_insensitive(part.native());
    });
    if (entry == fs::directory_iterator()) return std::nullopt;
    found = *entry;
  }
  return found;
}

} // namespace

std::optional<std::string> providedFramework(const Layout& layout, const std::string& name) {
  const auto library = findInAnyCase(layout.sdk("lib"), name.ends_with(".so") ? name : "lib" + name + ".so");
  return library ? std::optional(library->stem().native().substr(3)) : std::nullopt;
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

Words optionsForLetterCase(const Layout& layout, const std::vector<Include>& includes) {
  llvm::vfs::YAMLVFSWriter overlay;
  for (const Include& include : includes) {
    const fs::path folder = layout.sdk(include.name.ends_with(".hpp") ? "metal-cpp" : "include");
    if (include.name.find('/') == std::string::npos || fs::exists(folder / include.name)) continue;
    if (const auto header = findInAnyCase(folder, include.name))
      overlay.addFileMapping((folder / include.name).native(), header->native());
  }
  if (overlay.getMappings().empty()) return {};
  std::string text;
  llvm::raw_string_ostream file(text);
  overlay.write(file);
  return {"-ivfsoverlay", inheritedFile(text)};
}

} // namespace metalloid::sdk
