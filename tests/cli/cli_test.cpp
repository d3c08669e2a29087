// The command and the examples, run as a user runs them.
#include "../runtime/helpers.hpp"
#include "emulation.hpp"
#include "program.hpp"
#include "rig.hpp"

#include <nlohmann/json.hpp>

namespace metalloid::test {
namespace {

using Arguments = std::vector<std::string>;
using Json = nlohmann::json;

Outcome command(Arguments arguments) {
  arguments.insert(arguments.begin(), "metalloid");
  return runProgram(std::move(arguments));
}

std::string textOf(const Arguments& arguments) {
  const Outcome outcome = command(arguments);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "");
  return outcome.out;
}

Json jsonOf(Arguments arguments) {
  arguments.emplace_back("--json");
  return Json::parse(textOf(arguments));
}

Arguments kernelNames(const Json& report) {
  Arguments names;
  for (const Json& kernel : report["kernels"]) names.push_back(kernel["name"]);
  return names;
}

void expectRefusal(const Arguments& arguments, std::initializer_list<std::string> words) {
  const Outcome outcome = command(arguments);
  SCOPED_TRACE(testing::PrintToString(arguments));
  EXPECT_TRUE(outcome.status == 1 || outcome.status == 2) << outcome.status;
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
  EXPECT_TRUE(contains(outcome.errors, words));
}

TEST(Examples, AddPrints33) {
  const Outcome outcome = runProgram({"add"});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(outcome.out, "result = 33.000000\n");
}

TEST(Examples, MatmulPrintsItsProduct) {
  const Outcome outcome = runProgram({"matmul"});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(outcome.out, "50.000000 60.000000\n114.000000 140.000000\n");
}

TEST(Command, EverySubcommandHasHelp) {
  EXPECT_TRUE(contains(textOf({"--help"}), {"info", "stream", "reduce"}));
  for (const char* name : {"info", "stream", "reduce"})
    EXPECT_TRUE(contains(textOf({name, "--help"}), {"--device", "--json"}));
  EXPECT_TRUE(contains(textOf({"--version"}), {Metalloid::version()}));
}

TEST(Command, RefusesWhatItDoesNotKnow) {
  EXPECT_EQ(command({}).status, 2);
  expectRefusal({"steam"}, {"steam"});
  expectRefusal({"reduce", "--kernel", "sixth"}, {"sixth", "halving"});
  for (const char* name : {"info", "stream", "reduce"}) {
    expectRefusal({name, "--device", "cuda:99"}, {"cuda:99"});
    expectRefusal({name, "--device", "abacus"}, {"abacus"});
  }
}

TEST(Command, RefusesBadSizes) {
  for (const char* name : {"stream", "reduce"}) {
    for (const char* size : {"many", "12x", "1.5", "-8", "0", ""})
      expectRefusal({name, size}, {"elements", size, "at least"});
    expectRefusal({name, "99999999999999999999999"}, {"too large"});
    expectRefusal({name, "1000000000000000"}, {"1000000000000000", "do not fit"});
    expectRefusal({name, "4611686018427387908"}, {"do not fit"}); // 16 bytes, if the product wraps
  }
  expectRefusal({"stream", "3"}, {"elements", "at least 4"});
  expectRefusal({"stream", "64", "0"}, {"times", "at least 1"});
}

TEST(Command, ShowsProgressOnATerminalAndWipesIt) {
  // How many rounds make the work long depends on the machine.
  for (int times = 500; times < 1'000'000; times *= 4) {
    const Outcome outcome = runProgram({"metalloid", "stream", "100000", std::to_string(times)}, ErrorsTo::Terminal);
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    if (outcome.errors.empty()) continue;
    EXPECT_TRUE(contains(outcome.errors, {"%"}));
    EXPECT_TRUE(outcome.errors.ends_with("\r\033[K"));
    return;
  }
  FAIL() << "no progress was shown";
}

TEST(Info, ListsEveryDeviceWithItsLimits) {
  const Json report = jsonOf({"info"});
  ASSERT_EQ(report["devices"].size(), NS::TransferPtr(Metalloid::copyAllDevices())->count());
  EXPECT_EQ(report["devices"].back()["kind"], "CPU");
  for (const Json& device : report["devices"]) {
    EXPECT_EQ(device["maxThreadsPerThreadgroup"], Json({1024, 1024, 1024}));
    EXPECT_EQ(device["threadgroupMemoryBytes"], 32768);
    EXPECT_EQ(device["simdWidth"], 32);
    EXPECT_EQ(device["languageVersion"], "4.0");
    EXPECT_GT(device["maxBufferBytes"], 1 << 28);
    EXPECT_GT(device["recommendedWorkingSetBytes"], 1 << 28);
    EXPECT_TRUE(
        contains(textOf({"info", "--device", device["identifier"]}), {device["name"], "32 KiB", "Unified memory"}));
  }
}

TEST(Info, SaysWhyThereIsNoGPU) {
  const char* reason = Metalloid::missingGPUReason();
  EXPECT_EQ(jsonOf({"info"})["missingGPUReason"], reason ? Json(reason) : Json());
  EXPECT_EQ(bool(contains(textOf({"info"}), {"No GPU: ", reason ? reason : ""})), reason != nullptr);
}

TEST(Info, ListsTheOthersBesideABusyGPU) {
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe");
  const Setting driver("METALLOID_LIBCUDA", self.parent_path() / "../lib/libfake_cuda.so"),
      count("FAKE_CUDA_DEVICES", "2"), busy("FAKE_CUDA_BUSY", "0");
  const Json devices = jsonOf({"info"})["devices"];
  ASSERT_EQ(devices.size(), 3U);
  EXPECT_TRUE(contains(devices[0].value("unusableReason", ""), {"the GPU is busy"}));
  EXPECT_FALSE(devices[1].contains("unusableReason"));
  EXPECT_TRUE(contains(textOf({"info"}), {"Cannot be used", "the GPU is busy", "cuda:1", "cpu"}));
  const Outcome named = runProgram({"metalloid", "info", "--device", "cuda:0"});
  EXPECT_EQ(named.status, 1);
  EXPECT_TRUE(contains(named.errors, {"the device 'cuda:0' cannot be used", "the GPU is busy"}));
}

TEST(Stream, ReportsTheRateOfTheFastestRun) {
  const Json report = jsonOf({"stream", "0100003", "3"});
  EXPECT_EQ(report["elements"], 100'000);
  EXPECT_EQ(report["correct"], true);
  ASSERT_EQ(kernelNames(report), Arguments({"Copy", "Scale", "Add", "Triad"}));
  for (int index = 0; index < 4; ++index) {
    const Json& kernel = report["kernels"][index];
    EXPECT_LE(kernel["minSeconds"].get<double>(), kernel["averageSeconds"].get<double>() + 1e-12);
    EXPECT_LE(kernel["averageSeconds"].get<double>(), kernel["maxSeconds"].get<double>() + 1e-12);
    EXPECT_NEAR(kernel["bestMBPerSecond"].get<double>() * kernel["minSeconds"].get<double>(), index < 2 ? 0.8 : 1.2,
                1e-9);
  }
}

TEST(Stream, ValidatesAfterAnyNumberOfRounds) {
  for (const char* times : {"1", "2", "1001"})
    EXPECT_TRUE(contains(textOf({"stream", "4", times}), {"Triad", "Validated"}));
}

TEST(Stream, NeedsLittleMoreMemoryThanItsArrays) {
  SKIP_IF_EMULATED(footprintIsTheEmulators);
  const Outcome outcome = command({"stream", "60000000", "1"});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_LT(outcome.peakBytes, 3 * 240'000'000L + 200'000'000);
}

TEST(Reduce, IsRightAtEverySize) {
  for (const char* size : {"1", "255", "257", "513", "1024", "8191", "8192", "9217", "1000003"}) {
    const Json report = jsonOf({"reduce", size});
    EXPECT_EQ(kernelNames(report), Arguments({"map", "interleaved", "strided", "halving", "first-add", "simd"}));
    for (const Json& kernel : report["kernels"]) EXPECT_EQ(kernel["correct"], true) << kernel["name"] << " of " << size;
  }
}

TEST(Reduce, RunsOneKernelOnTheChosenDevice) {
  const Json report = jsonOf({"reduce", "--kernel", "simd", "--device", "cpu"});
  EXPECT_EQ(kernelNames(report), Arguments{"simd"});
  EXPECT_EQ(report["device"], "cpu");
  EXPECT_EQ(report["elements"], 1 << 24);
}

TEST(Matmul, MultipliesTheTallMatrixByDefault) {
  EXPECT_TRUE(contains(textOf({"matmul", "--times", "1"}), {"65520 x 120", "0.39646477", "0.4103283", "0.7618172",
                                                            "0.48532528", "31.5821", "35.4748", "GFLOP/s"}));
}

TEST(Matmul, AgreesWithBlasInEveryType) {
  for (const char* type : {"float", "half", "bfloat", "double"}) {
    const Json report = jsonOf({"matmul", "67", "5", "131", "--type", type, "--times", "2"});
    EXPECT_EQ(report["correct"], true) << type;
    EXPECT_EQ(report["columns"], 5);
    const Json& timing = report["metalloid"];
    EXPECT_NEAR(timing["gigaflops"].get<double>() * timing["minSeconds"].get<double>(), 2e-9 * 67 * 5 * 131, 1e-12);
  }
}

TEST(Matmul, RefusesBadArguments) {
  expectRefusal({"matmul", "8", "8"}, {"inner"});
  expectRefusal({"matmul", "8", "0", "8"}, {"columns", "at least 1"});
  expectRefusal({"matmul", "--type", "int"}, {"int", "bfloat"});
  expectRefusal({"matmul", "8", "8", "8", "--sweep"}, {"--sweep"});
  expectRefusal({"matmul", "2000000000", "2000000000", "2000000000"}, {"do not fit"});
  expectRefusal({"matmul", "4294967296", "4294967296", "4294967296"}, {"at most"});
}

TEST(Reduce, DrawsBars) { EXPECT_TRUE(contains(textOf({"reduce", "5000"}), {"Loop ms", "first-add", "ok", "█"})); }

} // namespace
} // namespace metalloid::test
