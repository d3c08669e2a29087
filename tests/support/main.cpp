#include "rig.hpp"

#include <filesystem>

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  // A death test runs this program again by its first argument, which fails for a name that was found on the PATH.
  std::string self = std::filesystem::read_symlink("/proc/self/exe");
  argv[0] = self.data();
  testing::InitGoogleTest(&argc, argv);
  const char* wanted = std::getenv("METALLOID_DEVICE");
  if (wanted && std::string_view(wanted).starts_with("cuda") && Metalloid::missingGPUReason()) {
    std::printf("Skipped: %s\n", Metalloid::missingGPUReason());
    return skipped;
  }
  return RUN_ALL_TESTS();
}
