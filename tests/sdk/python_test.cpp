// What Python finds under `metalloid exec`.
#include "sdk_rig.hpp"

namespace metalloid::test {
namespace {

using Python = SdkRig;

TEST_F(Python, OpensApplesLibrariesInWorkersToo) {
  save("a.py", R"(
import ctypes, ctypes.util, multiprocessing, platform

def ask():
    objc = ctypes.CDLL(ctypes.util.find_library("objc"))
    metal = ctypes.cdll.LoadLibrary("/System/Library/Frameworks/Metal.framework/Metal")
    system = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    for function in objc.sel_registerName, objc.objc_msgSend, metal.MTLCreateSystemDefaultDevice:
        function.restype = ctypes.c_void_p
    device = ctypes.c_void_p(metal.MTLCreateSystemDefaultDevice())
    memory = objc.objc_msgSend(device, ctypes.c_void_p(objc.sel_registerName(b"maxThreadgroupMemoryLength")))
    return platform.mac_ver()[0], memory, system.mach_task_self() != 0, system.strlen(b"abc")

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as workers:
        print(*ask(), workers.apply(ask) == ask(), ctypes.util.find_library("m"), platform.system())
)");
  EXPECT_EQ(exec("python3 a.py"), "15.0 32768 True 3 True libm.so.6 Linux\n");
  EXPECT_TRUE(contains(
      refusalOf(R"(python3 -c 'import ctypes; ctypes.CDLL("/System/Library/Frameworks/AppKit.framework/AppKit")')"),
      {"OSError: Metalloid has no framework 'AppKit'\n"}));
}

TEST_F(Python, StillRunsTheUsersOwnSitecustomize) {
  save("own/sitecustomize.py", "import platform\nVERSION = platform.mac_ver()[0]\n");
  save("a.py", "import sitecustomize, sys\nprint(sitecustomize.VERSION, 'ctypes' in sys.modules)");
  EXPECT_EQ(outputOf("PYTHONPATH=own metalloid exec python3 a.py"), "15.0 False\n");
}

} // namespace
} // namespace metalloid::test
