// Dynamic libraries and binary archives.
#include "descriptor_rig.hpp"

#include <spawn.h>

namespace metalloid::test {
namespace {

namespace fs = std::filesystem;

const std::string client =
    "namespace tools { uint mix(uint x); } kernel void k(device uint* data) { *data = tools::mix(*data); }";

std::string mixer(const std::string& result) {
  return "uint base(); namespace tools { uint mix(uint x) { return " + result + "; } }";
}

struct DynamicLibraries : DescriptorRig {
  MTL::CompileOptions* linkedWith(const std::vector<const NS::Object*>& libraries) {
    MTL::CompileOptions* options = safeMath();
    options->setLibraries(arrayOf(libraries));
    return options;
  }

  MTL::DynamicLibrary* dynamic(const std::string& source, const std::string& installName,
                               const std::vector<const NS::Object*>& libraries = {}) {
    MTL::CompileOptions* options = linkedWith(libraries);
    options->setLibraryType(MTL::LibraryTypeDynamic);
    options->setInstallName(string(installName));
    return device->newDynamicLibrary(library(source, options), nullptr)->autorelease();
  }

  // Runs the command `metal` in the folder.
  int metal(const std::vector<std::string>& arguments) const {
    std::string tool = NS::Bundle::mainBundle()->bundlePath()->utf8String() + std::string("/metal");
    std::vector<char*> words{tool.data()};
    for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.c_str()));
    std::string where = "-working-directory=" + folder.path.string();
    words.insert(words.end(), {where.data(), nullptr});
    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, tool.c_str(), nullptr, nullptr, words.data(), environ) == 0) waitpid(child, &status, 0);
    return status;
  }

  TemporaryFolder folder;
};

TEST_F(DynamicLibraries, LinkToOneAnotherAndMayBeReplaced) {
  MTL::DynamicLibrary* base = dynamic("uint base() { return 100; }", "libbase.metallib");
  MTL::DynamicLibrary* tools = dynamic(mixer("base() + x"), "libtools.metallib", {base});
  EXPECT_STREQ(tools->installName()->utf8String(), "libtools.metallib");
  MTL::ComputePipelineDescriptor* descriptor = describe(library(client, linkedWith({tools})));
  EXPECT_EQ(apply(build(descriptor), {5}), Words{105});
  descriptor->setPreloadedLibraries(arrayOf({dynamic(mixer("2 * x"), "libtools.metallib")}));
  EXPECT_EQ(apply(build(descriptor), {5}), Words{10});
}

TEST_F(DynamicLibraries, AreLoadedByTheirInstallNames) {
  folder.save("tools.metal", mixer("x + 1"));
  folder.save("client.metal", client);
  ASSERT_EQ(metal({"-dynamiclib", "tools.metal", "-o", "libtools.metallib", "-install_name",
                   "@loader_path/libtools.metallib"}),
            0);
  EXPECT_NE(metal({"client.metal"}), 0);
  ASSERT_EQ(metal({"client.metal", "-L.", "-ltools"}), 0);
  MTL::ComputePipelineDescriptor* descriptor =
      describe(device->newLibrary(urlOf(folder.path / "default.metallib"), nullptr)->autorelease());
  EXPECT_EQ(apply(build(descriptor), {5}), Words{6});

  const NS::URL* url = urlOf(folder.path / "libtools.metallib");
  ASSERT_TRUE(dynamic(mixer("x + 2"), "@loader_path/libtools.metallib")->serializeToURL(url, nullptr));
  EXPECT_EQ(apply(build(descriptor), {5}), Words{7});

  MTL::DynamicLibrary* loaded = device->newDynamicLibrary(url, nullptr)->autorelease();
  fs::remove(folder.path / "libtools.metallib");
  EXPECT_TRUE(contains(refusal(descriptor), {"cannot read the library", "libtools.metallib", "No such file"}));
  descriptor->setPreloadedLibraries(arrayOf({loaded}));
  EXPECT_EQ(apply(build(descriptor), {5}), Words{7});
}

TEST_F(DynamicLibraries, AndPlainFilesReturnStructuresOfOneLayout) {
  const std::string box = "template <class T> struct Box { T first, second; };";
  folder.save("tools.metal", box + "Box<uint> spread(uint x) { return {x, x + 1}; }");
  folder.save("client.metal", box + R"(
    Box<int> flip(Box<int> box) { return {box.second, box.first}; }
    Box<uint> spread(uint x);
    kernel void k(device uint* data) {
      const int start = flip({0, int(*data)}).first;
      *data = spread(start).second;
    })");
  ASSERT_EQ(
      metal({"-dynamiclib", "tools.metal", "-o", "tools.metallib", "-install_name", "@loader_path/tools.metallib"}), 0);
  for (const char* tools : {"tools.metal", "tools.metallib"}) {
    ASSERT_EQ(metal({"client.metal", tools}), 0);
    MTL::Library* linked = device->newLibrary(urlOf(folder.path / "default.metallib"), nullptr)->autorelease();
    EXPECT_EQ(apply(build(describe(linked)), {5}), Words{6}) << tools;
  }
}

TEST_F(DynamicLibraries, NeedTheirTypeAndAName) {
  NS::Error* error = nullptr;
  EXPECT_EQ(device->newDynamicLibrary(library(addOne), &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"the library is not a dynamic library"}));
  MTL::CompileOptions* options = safeMath();
  options->setLibraryType(MTL::LibraryTypeDynamic);
  EXPECT_EQ(compileError(mixer("x"), options), "a dynamic library needs an installName");
}

struct BinaryArchives : DescriptorRig {
  MTL::BinaryArchive* open(const NS::URL* url) {
    auto* descriptor = fresh<MTL::BinaryArchiveDescriptor>();
    descriptor->setUrl(url);
    return device->newBinaryArchive(descriptor, &error)->autorelease();
  }

  TemporaryFolder folder;
  NS::Error* error = nullptr;
};

TEST_F(BinaryArchives, HoldPipelinesInPlaceOfTheCache) {
  MTL::ComputePipelineDescriptor* descriptor = describe(library(addOne));
  MTL::BinaryArchive* archive = open(nullptr);
  descriptor->setBinaryArchives(arrayOf({archive}));
  EXPECT_TRUE(
      contains(refusal(descriptor, MTL::PipelineOptionFailOnBinaryArchiveMiss), {"no binary archive holds 'k'"}));
  EXPECT_EQ(apply(build(descriptor), {1}), Words{2});
  ASSERT_TRUE(archive->addComputePipelineFunctions(descriptor, &error));
  ASSERT_TRUE(archive->serializeToURL(urlOf(folder.path / "an archive"), &error));

  descriptor = describe(library(addOne));
  descriptor->setBinaryArchives(arrayOf({open(nullptr), open(urlOf(folder.path / "an archive"))}));
  const Setting emptyCache("XDG_CACHE_HOME", folder.path / "cache");
  MTL::ComputePipelineState* state = build(descriptor, MTL::PipelineOptionFailOnBinaryArchiveMiss);
  EXPECT_FALSE(fs::exists(folder.path / "cache")) << "the kernel was compiled again";
  EXPECT_EQ(apply(state, {1}), Words{2});
  descriptor->setComputeFunction(function(library(addOne + " "), "k"));
  EXPECT_NE(refusal(descriptor, MTL::PipelineOptionFailOnBinaryArchiveMiss), "");
}

TEST_F(BinaryArchives, HoldFunctions) {
  MTL::Library* source = library("[[visible]] uint one() { return 1; }");
  MTL::BinaryArchive* archive = open(nullptr);
  auto* descriptor = MTL::FunctionDescriptor::functionDescriptor();
  descriptor->setName(string("one"));
  descriptor->setOptions(MTL::FunctionOptionCompileToBinary | MTL::FunctionOptionFailOnBinaryArchiveMiss);
  descriptor->setBinaryArchives(arrayOf({archive}));
  EXPECT_EQ(source->newFunction(descriptor, &error), nullptr);
  EXPECT_TRUE(error->domain()->isEqual(MTL::BinaryArchiveDomain));
  ASSERT_TRUE(archive->addFunction(descriptor, source, &error));
  EXPECT_NE(source->newFunction(descriptor, &error)->autorelease(), nullptr);
}

TEST_F(BinaryArchives, NameWhatIsWrongWithAFile) {
  const fs::path file = folder.path / "archive";
  EXPECT_EQ(open(urlOf(file)), nullptr);
  EXPECT_TRUE(contains(message(error), {file, "No such file"}));
  EXPECT_EQ(error->code(), MTL::BinaryArchiveErrorInvalidFile);
  EXPECT_FALSE(open(nullptr)->serializeToURL(urlOf(file / "inside"), &error));
  EXPECT_TRUE(contains(message(error), {"cannot write", file}));
  ASSERT_TRUE(open(nullptr)->serializeToURL(urlOf(file), &error));
  EXPECT_NE(open(urlOf(file)), nullptr);
  for (const auto& [length, cause] : {std::pair(20, "is damaged"), std::pair(3, "is not one of")}) {
    fs::resize_file(file, length);
    EXPECT_EQ(open(urlOf(file)), nullptr);
    EXPECT_TRUE(contains(message(error), {file, cause}));
  }
}

} // namespace
} // namespace metalloid::test
