#include "program.hpp"

#include <filesystem>
#include <pty.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace metalloid::test {
namespace {

// Reads to the end, and closes.
std::string drain(int descriptor) {
  std::string text;
  std::vector<char> block(4096);
  for (ssize_t length = 0; (length = read(descriptor, block.data(), block.size())) > 0;)
    text.append(block.data(), length);
  close(descriptor);
  return text;
}

} // namespace

Outcome runProgram(std::vector<std::string> command, ErrorsTo errorsTo) {
  command[0] = std::filesystem::read_symlink("/proc/self/exe").replace_filename(command[0]);
  std::vector<char*> arguments(command.size() + 1);
  for (size_t index = 0; index < command.size(); ++index) arguments[index] = command[index].data();

  const int out = memfd_create("out", 0);
  int errors[2]{};
  if ((errorsTo == ErrorsTo::Terminal ? openpty(&errors[0], &errors[1], nullptr, nullptr, nullptr) : pipe(errors)) != 0)
    throw std::system_error(errno, std::generic_category(), "no pipe or terminal");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(errors[1]);
  if (error) throw std::system_error(error, std::generic_category(), command[0]);

  Outcome outcome{.errors = drain(errors[0])};
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  outcome.peakBytes = usage.ru_maxrss * 1024;
  lseek(out, 0, SEEK_SET);
  outcome.out = drain(out);
  return outcome;
}

} // namespace metalloid::test
