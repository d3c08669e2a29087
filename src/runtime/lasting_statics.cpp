// The library's static objects, LLVM's among them, are never destroyed. Its threads may still be compiling or running
// kernels while the program exits. The linker sends every registration of a destructor here.
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; } // NOLINT(bugprone-reserved-identifier)
