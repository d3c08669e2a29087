#include "sdk/layout.hpp"

#include "support/own_file.hpp"

namespace metalloid::sdk {

Layout Layout::ofThisProgram() { return {fs::read_symlink(ownFileLink).parent_path().parent_path()}; }

bool isInAnSdk(std::string_view path) { return path.find("/lib/metalloid/sdk/") != path.npos; }

} // namespace metalloid::sdk
