// Stands for a real libdispatch.
__attribute__((visibility("default"))) long dispatch_semaphore_create(long value) { return -value; }
