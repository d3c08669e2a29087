// Defined in a program that is built with ThreadSanitizer, which cannot see how a library's atomics order its threads.
#pragma once

extern "C" [[gnu::weak]] void __tsan_acquire(void* address); // NOLINT(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __tsan_release(void* address); // NOLINT(bugprone-reserved-identifier)
