// Follows what one threadgroup reads out of bounds or unwritten, through its memory, to where the value matters.
#pragma once

#include "check/findings.hpp"
#include "check/written.hpp"

#include <unordered_map>

namespace metalloid::check {

class Values {
public:
  Values(const StampLayout& layout, Findings& findings, size_t objects)
      : layout_(layout), findings_(findings), objects_(objects) {}

  void addThreadgroupObject(uint32_t object, uint32_t size);
  void addHeapObject(uint32_t object, uint64_t origin, const Written& written);

  void beginThreadgroup();
  // Notes how far each threadgroup object is written, so that reads need not look.
  void survey();

  // `tokens` has room for each lane's, and starts as zeros.
  void access(const Access& access, uint32_t* tokens) {
    const Contents& contents = objects_[access.object];
    const bool takesTokens = access.site.action == Action::Write && access.site.parts != 0;
    if (takesTokens || (contents.flags && !contents.isSound)) examine(access, tokens);
  }

  // The lanes of this access are out of bounds, and so it is not made.
  void stray(const Access& access, bool isUnbound, uint32_t* tokens);

  void use(Stamp stamp, uint32_t token);

private:
  struct Contents {
    uint8_t* flags = nullptr; // from offset 0, a byte for each that is 1 if its value is sound
    bool isSound = false;     // all of it

    // Threadgroup memory only.
    std::vector<uint8_t> ownFlags;
    std::vector<uint32_t> tokens; // of the bytes that were given a doubtful value; empty until one is
    size_t soundPrefix = 0;
  };

  void examine(const Access& access, uint32_t* tokens);
  uint32_t readDoubtful(const Access& access, unsigned lane);
  void writeDoubtful(const Access& access, unsigned lane);
  uint32_t tokenFor(Kind kind, const Access& access, unsigned lane);

  const StampLayout layout_;
  Findings& findings_;
  std::vector<Contents> objects_;
  std::vector<uint32_t> threadgroupObjects_;
  std::unordered_map<uint32_t, Finding> origins_; // the last bad read of each token
};

} // namespace metalloid::check
