#include "rig.hpp"

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  const char* wanted = std::getenv("METALLOID_DEVICE");
  if (wanted && std::string_view(wanted).starts_with("cuda") && Metalloid::missingGPUReason()) {
    std::printf("Skipped: %s\n", Metalloid::missingGPUReason());
    return skipped;
  }
  return RUN_ALL_TESTS();
}
