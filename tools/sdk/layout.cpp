#include "sdk/layout.hpp"

namespace metalloid::sdk {

Layout Layout::ofThisProgram() { return {fs::read_symlink("/proc/self/exe").parent_path().parent_path()}; }

bool isInAnSdk(std::string_view path) { return path.find("/lib/metalloid/sdk/") != path.npos; }

} // namespace metalloid::sdk
