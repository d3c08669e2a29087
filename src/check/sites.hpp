// What an instrumented kernel and the host agree on: the objects that it accesses, and the sites of its events.
#pragma once

#include "check/action.hpp"
#include "ir/observer.hpp"

#include <string>
#include <vector>

namespace metalloid::check {

// Who else can reach the memory. `Device` covers buffers in the constant space too.
enum class Space : uint8_t { Device, Threadgroup, Thread };

// The first objects of every kernel. Its arguments follow in their order, then its variables.
enum : uint32_t { unknownObject, nullObject, unsetObject, firstArgumentObject, varyingObject = ~0U };

struct Object {
  std::string name;
  Space space = Space::Thread;
  uint64_t size = 0;             // unless it is an argument
  std::vector<uint64_t> strides; // of its indices, in bytes
};

struct Frame {
  std::string function, file;
  uint32_t line = 0, column = 0;
  std::string source; // empty if the library does not hold it
};

struct Site {
  Action action = Action::Read;
  uint32_t place = 0, block = 0;
  Space space = Space::Thread;
  uint32_t object = unknownObject;
  uint32_t size = 0;
  uint32_t parts = 0;       // equal pieces of the value that have a label each; 0 if its value is not followed
  bool isCopy = false;      // a store of what was loaded, so that each byte is as defined as it was there
  bool usesContent = false; // its effect depends on what was there
  bool givesContent = false;
};

constexpr uint32_t maxSites = 1 << 17;

struct Sites {
  std::vector<Object> objects;
  std::vector<Site> sites;
  std::vector<Frame> frames;
  std::vector<std::vector<uint32_t>> places; // the frames of each, innermost first
  // For a block with a threadgroup barrier, a flag for each block that comes after it and after the loops around it.
  std::vector<std::vector<bool>> sequels;
};

std::string encode(const Sites& sites);
Sites decode(const std::string& bytes);

// Each value that a kernel computes has a label beside it. That is 0, or it names a read of memory that was out of
// bounds or had not been written, from which the value derives.
namespace label {
constexpr unsigned partsShift = 28; // above the name, what a read gives has a bit for each part that is affected
constexpr unsigned maxParts = 4;
constexpr uint32_t allParts = ~0U << partsShift;
} // namespace label

// An object in one dispatch. Offsets count from `origin`, which is `before` bytes into its `size`.
struct Bounds {
  uint64_t origin = 0, before = 0, size = 0;
  uint64_t isMonitored = 0; // the host wants to hear of reads within the bounds too
};

struct SharedWithKernel {
  ir::Observer observer;
  const Bounds* bounds = nullptr; // of each object
  uint64_t slack[4]{};            // so that the largest vector can be loaded from here
};

} // namespace metalloid::check
