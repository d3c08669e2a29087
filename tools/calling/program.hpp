#pragma once

#include "calling/objects.hpp"

#include <map>
#include <mutex>
#include <vector>

namespace metalloid::calling {

struct CompileFailure : Failure {
  using Failure::Failure;
};

struct CompileSettings {
  std::map<std::string, std::string> macros;
  std::vector<std::string> includeFolders;
  std::string languageVersion; // as "3.1"; empty for the default
  bool fastMath = true;
  bool logging = false;
  std::vector<std::string> warningOptions;

  bool operator==(const CompileSettings&) const = default;
};

// Source or a compiled library, which is opened on each device that asks for it. Safe to share between threads.
class Program {
public:
  // `path` is what messages call it, and where includes are looked for. A .metallib or .air is taken as compiled.
  Program(std::string contents, std::string path, CompileSettings settings);

  MTL::Library* on(MTL::Device* device);

  const std::vector<std::string>& kernelNames() const { return kernelNames_; }
  const std::string& warnings() const { return warnings_; }

private:
  NS::SharedPtr<MTL::Library> open(MTL::Device* device, NS::Error** error) const;

  const std::string contents_, path_;
  const CompileSettings settings_;
  std::vector<std::string> kernelNames_;
  std::string warnings_;
  std::mutex mutex_;
  std::map<MTL::Device*, NS::SharedPtr<MTL::Library>> libraries_;
};

} // namespace metalloid::calling
