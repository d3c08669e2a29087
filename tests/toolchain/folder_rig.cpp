#include "folder_rig.hpp"

#include <fstream>

namespace metalloid::test {

namespace fs = std::filesystem;

FolderRig::FolderRig() {
  std::string pattern = fs::temp_directory_path() / "métal test XXXXXX";
  folder_ = mkdtemp(pattern.data());
}

FolderRig::~FolderRig() { fs::remove_all(folder_); }

void FolderRig::save(const std::string& name, const std::string& bytes) const {
  fs::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

std::string FolderRig::load(const std::string& name) const {
  std::ifstream file(folder_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

bool FolderRig::succeeds(const std::string& line) const {
  setenv("TEST_FOLDER", folder_.c_str(), 1);
  setenv("TEST_COMMANDS", fs::read_symlink("/proc/self/exe").parent_path().c_str(), 1);
  const std::string script = R"(cd "$TEST_FOLDER" && PATH="$TEST_COMMANDS:$PATH" && ()" + line + ") >stdout 2>stderr";
  return std::system(script.c_str()) == 0; // NOLINT(bugprone-command-processor): shell lines are what is tested
}

std::string FolderRig::outputOf(const std::string& line) const {
  EXPECT_TRUE(succeeds(line)) << line << '\n' << load("stderr");
  return load("stdout");
}

std::string FolderRig::errorsOf(const std::string& line) const {
  EXPECT_FALSE(succeeds(line)) << line;
  return load("stderr");
}

MTL::Library* FolderRig::open(const std::string& name, NS::Error** error) {
  return device->newLibrary(string(folder_ / name), error)->autorelease();
}

std::vector<float> FolderRig::apply(MTL::Library* from, const std::string& kernel) {
  MTL::Buffer* values = buffer(std::vector<float>{1, 2, 5});
  run(pipeline(from, kernel, MTL::FunctionConstantValues::alloc()->init()->autorelease()), {values}, size(3), size(3));
  return read<float>(values);
}

} // namespace metalloid::test
