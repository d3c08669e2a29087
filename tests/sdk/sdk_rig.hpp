#pragma once

#include "folder_rig.hpp"

namespace metalloid::test {

class SdkRig : public FolderRig {
protected:
  // These run a script under `metalloid exec`. The first requires success and returns the output, the second failure
  // and the errors.
  std::string exec(const std::string& script, const std::string& options = "") const {
    return outputOf(lineFor(script, options));
  }
  std::string refusalOf(const std::string& script) const { return errorsOf(lineFor(script, "")); }

  // What the program prints that a build line makes, with no warning. The program runs with no environment.
  std::string resultOf(const std::string& buildLine) const {
    EXPECT_EQ(exec("(" + buildLine + " -o program) 2>&1"), "") << buildLine;
    return outputOf("env -i ./program");
  }

private:
  std::string lineFor(const std::string& script, const std::string& options) const {
    save("script", script);
    return "metalloid exec " + options + " sh -e script";
  }
};

} // namespace metalloid::test
