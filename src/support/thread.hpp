#pragma once

#include <pthread.h>

#include <functional>

namespace metalloid {

// Runs `body` on a detached thread, to which none of the program's asynchronous signals are delivered.
void startThread(const char* name, std::function<void()> body);

// This thread's object of the type, which is destroyed when the thread ends. Unlike a thread_local object it outlasts
// exit(), after which the program's static objects may still call the library.
template <class T> T& ofThisThread() {
  thread_local T* object = nullptr;
  if (!object) {
    static const pthread_key_t key = [] {
      pthread_key_t made{};
      pthread_key_create(&made, [](void*) {
        delete object;
        object = nullptr;
      });
      return made;
    }();
    pthread_setspecific(key, object = new T);
  }
  return *object;
}

} // namespace metalloid
