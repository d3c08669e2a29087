#include "vulkan_peer.hpp"

#include <fmt/format.h>

#include <cstring>
#include <functional>
#include <map>
#include <span>

namespace metalloid::test {
namespace {

void require(VkResult result) {
  if (result < 0) throw std::runtime_error(fmt::format("Vulkan fails with {}", int(result)));
}

// Vulkan lets hardware convert texels less exactly than Metal does.
VkPhysicalDevice softwareDeviceOf(VkInstance instance) {
  std::array<VkPhysicalDevice, 32> devices{};
  uint32_t count = devices.size();
  require(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  for (VkPhysicalDevice device : std::span(devices).first(count)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return device;
  }
  throw std::runtime_error("Mesa's Vulkan driver for the CPU is not installed");
}

struct Driver {
  Driver() {
    // Mesa would otherwise filter in 8 bits, and take a rough level for four lookups at once.
    setenv("GALLIVM_PERF", "no_aos_sampling,no_quad_lod", 1);
    const VkApplicationInfo version{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo program{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &version};
    VkInstance instance = nullptr;
    require(vkCreateInstance(&program, nullptr, &instance));
    physical = softwareDeviceOf(instance);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queues{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                 .samplerMirrorClampToEdge = VK_TRUE,
                                                 .samplerFilterMinmax = VK_TRUE};
    const VkPhysicalDeviceFeatures features{.imageCubeArray = VK_TRUE, .shaderImageGatherExtended = VK_TRUE};
    const VkDeviceCreateInfo wanted{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &newer,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queues,
                                    .pEnabledFeatures = &features};
    require(vkCreateDevice(physical, &wanted, nullptr, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  }

  VkPhysicalDevice physical = nullptr;
  VkDevice device = nullptr;
  VkQueue queue = nullptr;
  VkPhysicalDeviceMemoryProperties memory{};
};

const Driver& driver() {
  static const Driver only;
  return only;
}

struct Buffer {
  VkBuffer handle = nullptr;
  uint8_t* bytes = nullptr;
};

// One command buffer, and the objects that it needs.
class Work {
public:
  Work() {
    VkCommandPool pool =
        make(vkCreateCommandPool, vkDestroyCommandPool, {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    const VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    require(vkAllocateCommandBuffers(device, &one, &commands));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    require(vkBeginCommandBuffer(commands, &begin));
  }
  Work(const Work&) = delete;
  ~Work() {
    for (; !undo.empty(); undo.pop_back()) undo.back()();
  }

  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const std::type_identity_t<Info>& info) {
    Handle handle = nullptr;
    require(create(device, &info, nullptr, &handle));
    undo.emplace_back([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (driver().memory.memoryTypes[type].propertyFlags & flags) != flags)
      ++type;
    return make(
        vkAllocateMemory, vkFreeMemory,
        {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type});
  }

  Buffer buffer(const void* contents, size_t size) {
    Buffer made{make(vkCreateBuffer, vkDestroyBuffer,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                      .size = size,
                      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT})};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, made.handle, &needs);
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    require(vkBindBufferMemory(device, made.handle, memory, 0));
    require(vkMapMemory(device, memory, 0, size, 0, reinterpret_cast<void**>(&made.bytes)));
    if (contents) std::memcpy(made.bytes, contents, size);
    return made;
  }

  VkImage image(VkImageCreateInfo info, const VkImageSubresourceRange& whole) {
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.mipLevels = whole.levelCount;
    info.arrayLayers = whole.layerCount;
    info.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkImage made = make(vkCreateImage, vkDestroyImage, info);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made, &needs);
    require(vkBindImageMemory(device, made, allocate(needs, 0), 0));
    const VkImageMemoryBarrier layout{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                      .image = made,
                                      .subresourceRange = whole};
    vkCmdPipelineBarrier(commands, everyStage, everyStage, 0, 0, nullptr, 0, nullptr, 1, &layout);
    return made;
  }

  void barrier() const {
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, everyStage, everyStage | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                         nullptr);
  }

  void finish() {
    barrier();
    require(vkEndCommandBuffer(commands));
    const VkSubmitInfo one{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    require(vkQueueSubmit(driver().queue, 1, &one, nullptr));
    require(vkQueueWaitIdle(driver().queue));
  }

  static constexpr VkPipelineStageFlags everyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

  VkDevice device = driver().device;
  VkCommandBuffer commands = nullptr;
  std::vector<std::function<void()>> undo;
};

VkImageAspectFlags aspectOf(VkFormat format) {
  if (format == VK_FORMAT_S8_UINT) return VK_IMAGE_ASPECT_STENCIL_BIT;
  return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                         : VK_IMAGE_ASPECT_COLOR_BIT;
}

std::pair<VkImageType, VkImageViewType> typesOf(MTL::TextureType type) {
  switch (type) {
  case MTL::TextureType1D: return {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D};
  case MTL::TextureType1DArray: return {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY};
  case MTL::TextureType2DArray: return {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY};
  case MTL::TextureTypeCube: return {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE};
  case MTL::TextureTypeCubeArray: return {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
  case MTL::TextureType3D: return {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D};
  default: return {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D};
  }
}

bool isCube(MTL::TextureType type) { return type == MTL::TextureTypeCube || type == MTL::TextureTypeCubeArray; }

VkImageView upload(Work& work, const Picture& picture) {
  const auto [type, viewType] = typesOf(picture.layout->textureType());
  const auto extentAt = [&](size_t level) {
    const MTL::Size size = picture.sizeAt(level);
    return VkExtent3D{uint32_t(size.width), uint32_t(size.height), uint32_t(size.depth)};
  };
  const VkImageSubresourceRange whole{aspectOf(picture.format), 0, uint32_t(picture.levels.size()), 0,
                                      uint32_t(picture.slices())};
  VkImage image = work.image({.flags = isCube(picture.layout->textureType()) ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0U,
                              .imageType = type,
                              .format = picture.format,
                              .extent = extentAt(0),
                              .samples = VK_SAMPLE_COUNT_1_BIT},
                             whole);
  for (uint32_t level = 0; level < whole.levelCount; ++level) {
    const VkBufferImageCopy copy{.imageSubresource = {whole.aspectMask, level, 0, whole.layerCount},
                                 .imageExtent = extentAt(level)};
    const Bytes& bytes = picture.levels[level];
    vkCmdCopyBufferToImage(work.commands, work.buffer(bytes.data(), bytes.size()).handle, image,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
  }
  work.barrier();
  return work.make(vkCreateImageView, vkDestroyImageView,
                   {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                    .image = image,
                    .viewType = viewType,
                    .format = picture.format,
                    .subresourceRange = whole});
}

VkSampler makeSampler(Work& work, const MTL::SamplerDescriptor* metal, bool compares) {
  constexpr VkSamplerAddressMode modes[] = {
      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,   VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE,
      VK_SAMPLER_ADDRESS_MODE_REPEAT,          VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  constexpr VkBorderColor borders[] = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                       VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
  const VkSamplerReductionModeCreateInfo reduction{VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO, nullptr,
                                                   VkSamplerReductionMode(metal->reductionMode())};
  // This is how Vulkan's specification has a program keep to level 0.
  const float lastLevel = metal->mipFilter() == MTL::SamplerMipFilterNotMipmapped ? 0.25F : metal->lodMaxClamp();
  return work.make(vkCreateSampler, vkDestroySampler,
                   {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                    .pNext = &reduction,
                    .magFilter = VkFilter(metal->magFilter()),
                    .minFilter = VkFilter(metal->minFilter()),
                    .mipmapMode = VkSamplerMipmapMode(metal->mipFilter() == MTL::SamplerMipFilterLinear),
                    .addressModeU = modes[metal->sAddressMode()],
                    .addressModeV = modes[metal->tAddressMode()],
                    .addressModeW = modes[metal->rAddressMode()],
                    .mipLodBias = metal->lodBias(),
                    .compareEnable = compares,
                    .compareOp = VkCompareOp(metal->compareFunction()),
                    .minLod = metal->lodMinClamp(),
                    .maxLod = metal->normalizedCoordinates() ? lastLevel : 0,
                    .borderColor = borders[metal->borderColor()],
                    .unnormalizedCoordinates = !metal->normalizedCoordinates()});
}

const std::vector<uint32_t>& spirvOf(const std::string& glsl) {
  static std::map<std::string, std::vector<uint32_t>> known;
  std::vector<uint32_t>& words = known[glsl];
  if (!words.empty()) return words;
  const std::string command = "glslangValidator --quiet -V --stdin -S comp -o /dev/stdout <<'END'\n" + glsl + "\nEND";
  FILE* output = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor): the text is the tests' own
  for (uint32_t word = 0; output && std::fread(&word, sizeof word, 1, output) == 1;) words.push_back(word);
  if (!output || pclose(output) != 0) throw std::runtime_error("this fails: " + command);
  return words;
}

VkPipeline makePipeline(Work& work, VkPipelineLayout layout, const std::string& type, const std::string& expression) {
  const std::string source = fmt::format(R"(#version 450
    layout(binding = 0) uniform {} t;
    layout(binding = 1) buffer Probes {{ vec4 probes[]; }};
    layout(binding = 2) buffer Results {{ uvec4 results[]; }};
    uvec4 bits(vec4 x) {{ return floatBitsToUint(x); }}
    uvec4 bits(float x) {{ return bits(vec4(x)); }}
    uvec4 bits(ivec4 x) {{ return uvec4(x); }}
    uvec4 bits(uvec4 x) {{ return x; }}
    void main() {{
      const uint i = gl_GlobalInvocationID.x;
      const vec4 p = probes[2 * i], q = probes[2 * i + 1];
      results[i] = bits({});
    }})",
                                         type, expression);
  const std::vector<uint32_t>& words = spirvOf(source);
  VkShaderModule module = work.make(vkCreateShaderModule, vkDestroyShaderModule,
                                    {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = words.size() * sizeof(uint32_t),
                                     .pCode = words.data()});
  const auto create = [](VkDevice device, const VkComputePipelineCreateInfo* info,
                         const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return vkCreateComputePipelines(device, nullptr, 1, info, allocator, made);
  };
  return work.make(+create, vkDestroyPipeline,
                   {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                    .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                              .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                              .module = module,
                              .pName = "main"},
                    .layout = layout});
}

// Of a texture and two buffers.
VkPipelineLayout bind(Work& work, const VkDescriptorImageInfo& texture, const std::array<Buffer, 2>& buffers) {
  constexpr VkDescriptorType sampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                             stored = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  constexpr VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
  const VkDescriptorSetLayoutBinding bindings[] = {
      {0, sampled, 1, compute}, {1, stored, 1, compute}, {2, stored, 1, compute}};
  const VkDescriptorPoolSize sizes[] = {{sampled, 1}, {stored, 2}};
  VkDescriptorSetLayout setLayout = work.make(
      vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 3, .pBindings = bindings});
  VkDescriptorPool pool = work.make(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes});
  const VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &setLayout};
  VkDescriptorSet set = nullptr;
  require(vkAllocateDescriptorSets(work.device, &one, &set));
  for (const VkDescriptorSetLayoutBinding& each : bindings) {
    const VkDescriptorBufferInfo buffer{buffers[each.binding / 2].handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     set,
                                     each.binding,
                                     0,
                                     1,
                                     each.descriptorType,
                                     &texture,
                                     &buffer};
    vkUpdateDescriptorSets(work.device, 1, &write, 0, nullptr);
  }
  VkPipelineLayout layout = work.make(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &setLayout});
  vkCmdBindDescriptorSets(work.commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
  return layout;
}

} // namespace

size_t Picture::slices() const { return layout->arrayLength() * (isCube(layout->textureType()) ? 6 : 1); }

MTL::Size Picture::sizeAt(size_t level) const {
  const auto side = [&](size_t whole) { return std::max<size_t>(whole >> level, 1); };
  return {side(layout->width()), side(layout->height()), side(layout->depth())};
}

bool peerHas(VkFormat format) {
  VkFormatProperties properties;
  vkGetPhysicalDeviceFormatProperties(driver().physical, format, &properties);
  return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0;
}

std::vector<Bits> peerLookups(const Picture& picture, const MTL::SamplerDescriptor* sampler, const std::string& type,
                              const std::string& expression, const std::vector<Probe>& probes) {
  Work work;
  std::vector<Bits> results(probes.size());
  const std::array buffers{work.buffer(probes.data(), probes.size() * sizeof(Probe)),
                           work.buffer(nullptr, results.size() * sizeof(Bits))};
  VkPipelineLayout layout =
      bind(work, {makeSampler(work, sampler, type.ends_with("Shadow")), upload(work, picture), VK_IMAGE_LAYOUT_GENERAL},
           buffers);
  vkCmdBindPipeline(work.commands, VK_PIPELINE_BIND_POINT_COMPUTE, makePipeline(work, layout, type, expression));
  vkCmdDispatch(work.commands, probes.size(), 1, 1);
  work.finish();
  std::memcpy(results.data(), buffers[1].bytes, results.size() * sizeof(Bits));
  return results;
}

// Clearing converts to every format, where a shader stores only to some.
Bytes peerTexels(VkFormat format, size_t texelSize, const std::vector<Bits>& colors) {
  Work work;
  const uint32_t count = colors.size();
  VkImage image = work.image(
      {.imageType = VK_IMAGE_TYPE_2D, .format = format, .extent = {1, 1, 1}, .samples = VK_SAMPLE_COUNT_1_BIT},
      {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, count});
  for (uint32_t slice = 0; slice < count; ++slice) {
    const auto color = std::bit_cast<VkClearColorValue>(colors[slice]);
    const VkImageSubresourceRange one{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, slice, 1};
    vkCmdClearColorImage(work.commands, image, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &one);
  }
  work.barrier();
  const Buffer texels = work.buffer(nullptr, count * texelSize);
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, count}, .imageExtent = {1, 1, 1}};
  vkCmdCopyImageToBuffer(work.commands, image, VK_IMAGE_LAYOUT_GENERAL, texels.handle, 1, &copy);
  work.finish();
  return {texels.bytes, texels.bytes + count * texelSize};
}

} // namespace metalloid::test
