#include "metal/background.hpp"

#include "foundation/task_queue.hpp"

#include <semaphore.h>

#include <thread>

namespace metalloid::runtime {
namespace {

// Holds one of the cores while it lives.
class Turn {
public:
  Turn() {
    while (sem_wait(&cores()) != 0) {
    }
  }
  Turn(const Turn&) = delete;
  ~Turn() { sem_post(&cores()); }

private:
  // The std::counting_semaphore of GCC 12 can miss a wake-up.
  static sem_t& cores() {
    static sem_t free;
    [[maybe_unused]] static const int made = sem_init(&free, 0, std::max(1U, std::thread::hardware_concurrency()));
    return free;
  }
};

} // namespace

void runInBackground(std::function<void()> compile, std::function<void()> report) {
  // A handler may wait for another compilation, so there are many more threads than cores.
  static const TaskQueue queue(64 + std::thread::hardware_concurrency());
  queue.post([compile = std::move(compile), report = std::move(report)] {
    {
      const Turn turn;
      compile();
    }
    report();
  });
}

} // namespace metalloid::runtime
