#include "opencl.hpp"
#include "opencl_source.hpp"
#include "runner.hpp"

namespace metalloid::bench {
namespace {

class OpenCLRunner final : public Runner {
public:
  OpenCLRunner(std::string name, const cl::Device& device)
      : name_(std::move(name)), context_(device), queue_(context_, device) {}

  std::string name() const override { return name_; }

  bool offers(const Job& job) const override {
    return std::string_view(openclSource).find("KERNEL(" + job.kernel + ",") != std::string_view::npos;
  }

  double run(const Job& job, std::span<std::byte> output) override {
    if (!program_.get()) program_ = buildOpenCL(context_, openclSource);
    std::vector<cl::Buffer> buffers;
    buffers.reserve(job.inputs.size() + 1);
    for (const auto& input : job.inputs)
      queue_.enqueueWriteBuffer(buffers.emplace_back(context_, CL_MEM_READ_ONLY, input.size()), CL_TRUE, 0,
                                input.size(), input.data());
    const cl::Buffer& results = buffers.emplace_back(context_, CL_MEM_READ_WRITE, output.size());
    cl::Kernel kernel(program_, job.kernel.c_str());
    cl_uint index = 0;
    for (const cl::Buffer& buffer : buffers) kernel.setArg(index++, buffer);
    for (const uint32_t word : job.words) kernel.setArg(index++, word);

    const auto fill = [&](uint8_t value) {
      queue_.enqueueFillBuffer(results, value, 0, output.size());
      queue_.finish();
    };
    const auto launch = [&] {
      queue_.enqueueNDRangeKernel(kernel, cl::NullRange, range(job.threads), range(job.groupSize));
      queue_.finish();
    };
    const double seconds = fastestRun(job, fill, [&] { return wallSeconds(launch); });
    queue_.enqueueReadBuffer(results, CL_TRUE, 0, output.size(), output.data());
    return seconds;
  }

private:
  static cl::NDRange range(const std::array<size_t, 2>& size) { return {size[0], size[1]}; }

  std::string name_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Program program_;
};

} // namespace

std::map<std::string, cl::Device> openclDevices() {
  cl_uint platformCount = 0;
  if (clGetPlatformIDs(0, nullptr, &platformCount) != CL_SUCCESS || platformCount == 0) return {};
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::map<std::string, cl::Device> found;
  for (const cl::Platform& platform : platforms) {
    cl_device_id device = nullptr;
    if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_CPU, 1, &device, nullptr) != CL_SUCCESS) continue;
    const std::string name = platform.getInfo<CL_PLATFORM_NAME>();
    found.emplace(name.starts_with("Portable") ? "pocl" : name.starts_with("Intel") ? "intel" : name, device);
  }
  return found;
}

cl::Program buildOpenCL(const cl::Context& context, const std::string& source) {
  cl::Program program(context, source);
  try {
    program.build("-cl-fast-relaxed-math");
  } catch (const cl::BuildError& error) {
    throw std::runtime_error("OpenCL cannot compile the kernels:\n" + error.getBuildLog().front().second);
  }
  return program;
}

Runners openclRunners() {
  Runners runners;
  for (const auto& [name, device] : openclDevices()) runners.push_back(std::make_unique<OpenCLRunner>(name, device));
  return runners;
}

} // namespace metalloid::bench
