// Follows what one threadgroup reads out of bounds or unwritten, through its memory, to where the value matters.
#pragma once

#include "check/findings.hpp"
#include "check/scene.hpp"

#include <unordered_map>

namespace metalloid::check {

class Values {
public:
  Values(const StampLayout& layout, Findings& findings, const Scene& scene);
  Values(const Values&) = delete;

  // It leaves `written` as it is.
  void beginThreadgroup();

  // A byte for each of threadgroup memory, which is 1 if its value is sound.
  const std::string& written() const { return written_; }
  void setWritten(const std::string& written);
  // Notes which threadgroup objects are wholly written, so that reads of them need not look.
  void survey();

  // `tokens` has room for each lane's, and starts as zeros.
  void access(const Access& access, uint32_t* tokens) {
    if (objects_[access.object].isDoubtful) examine(access, tokens);
    if (access.storesTokens()) forEachLane(access.lanes, [&](unsigned lane) { writeDoubtful(access, lane); });
  }
  // For an access that is known to read and to store only sound values.
  void markWritten(const Access& access);

  // The lanes of this access are out of bounds, and so it is not made.
  void stray(const Access& access, bool isUnbound, uint32_t* tokens);

  void use(Stamp stamp, uint32_t token);

  // How many reads have met a byte that was not sound.
  uint64_t doubtfulReads() const { return doubtfulReads_; }

private:
  struct Contents {
    uint8_t* flags = nullptr;     // from offset 0, a byte for each that is 1 if its value is sound
    bool isDoubtful = false;      // some may be 0
    uint32_t start = 0, size = 0; // in `written_`
  };

  void examine(const Access& access, uint32_t* tokens);
  uint32_t readDoubtful(const Access& access, unsigned lane);
  void writeDoubtful(const Access& access, unsigned lane);
  uint32_t tokenFor(Kind kind, const Access& access, unsigned lane);

  const StampLayout layout_;
  Findings& findings_;
  std::vector<Contents> objects_;
  std::vector<uint32_t> threadgroupObjects_;
  std::string written_;
  std::vector<uint32_t> tokens_; // of the bytes in `written_` that were given a doubtful value; empty until one is
  std::vector<Finding> origins_; // the bad read that each token names, from 1
  std::unordered_map<uint32_t, uint32_t> sharedTokens_; // by site and thread, once there are too many for one each
  uint64_t doubtfulReads_ = 0;
};

} // namespace metalloid::check
