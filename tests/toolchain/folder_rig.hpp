// Runs the toolchain's commands in a new folder, whose name has a space and an accent.
#pragma once

#include "rig.hpp"

#include <filesystem>

namespace metalloid::test {

class FolderRig : public Rig {
public:
  FolderRig();
  ~FolderRig() override;

  void save(const std::string& name, const std::string& bytes) const;
  std::string load(const std::string& name) const;
  bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

  // These run a shell's line. The first requires success and returns the output, the second failure and the errors.
  std::string outputOf(const std::string& line) const;
  std::string errorsOf(const std::string& line) const;

  MTL::Library* open(const std::string& name, NS::Error** error = nullptr);
  // What a kernel makes of the floats 1, 2 and 5.
  std::vector<float> apply(MTL::Library* from, const std::string& kernel);

private:
  bool succeeds(const std::string& line) const;

  std::filesystem::path folder_;
};

} // namespace metalloid::test
