// The threads that run work and keep time. The child of a fork starts its own.
#pragma once

#include "objc/dispatch/queue.hpp"
#include "objc/dispatch/task_queue.hpp"

namespace metalloid::dispatch {

// Each has its own threads, so that a flood of concurrent work holds up neither a serial queue nor a parallel loop.
enum class Pool { serial, concurrent, loops };
const TaskQueue& workersFor(Pool pool);

// The caller has the lock.
void handToMainThread(std::unique_ptr<WorkItem> item);

// Calls `alarm`, which must be brief, on the timers' thread.
void callAt(Clock::time_point time, Work alarm);

// Takes the semaphore. If a worker has to wait for it, another stands in. False if the time ran out.
bool waitFor(Semaphore& semaphore, Clock::time_point deadline = Clock::time_point::max());

} // namespace metalloid::dispatch
