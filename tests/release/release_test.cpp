// What was built against the first release works with this library. program.cpp says where the old files come from.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>

#include <fstream>

namespace {

void expectTheOldOutputFrom(const char* program) {
  setenv("LD_LIBRARY_PATH", LIBRARY_FOLDER, 1);
  const char* arguments[] = {program, SOURCE_FOLDER "/kernels-0.1.0.metallib", nullptr};
  pid_t child = 0;
  int status = -1;
  testing::internal::CaptureStdout();
  if (posix_spawn(&child, program, nullptr, nullptr, const_cast<char**>(arguments), environ) == 0)
    waitpid(child, &status, 0);
  std::ifstream wanted(SOURCE_FOLDER "/output-0.1.0.txt");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), std::string(std::istreambuf_iterator<char>(wanted), {}));
  EXPECT_EQ(status, 0);
}

TEST(FirstRelease, ItsBinaryRunsWithoutARebuild) {
#ifndef __x86_64__
  GTEST_SKIP() << "that release was for x86-64 alone";
#endif
  expectTheOldOutputFrom(SOURCE_FOLDER "/program-0.1.0");
}

TEST(FirstRelease, ItsSourceStillBuilds) { expectTheOldOutputFrom(REBUILT_PROGRAM); }

TEST(FirstRelease, ItsSymbolsAreAllExported) {
  void* library = dlopen(LIBRARY_FOLDER "/libmetalloid.so", RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  std::ifstream symbols(SOURCE_FOLDER "/symbols-0.1.0.txt");
  size_t count = 0;
  for (std::string symbol; symbols >> symbol; ++count) EXPECT_NE(dlsym(library, symbol.c_str()), nullptr) << symbol;
  EXPECT_EQ(count, 659);
}

} // namespace
