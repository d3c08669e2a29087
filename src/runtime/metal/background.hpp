// The compilations that the program asks for with a completion handler.
#pragma once

#include "foundation/object.hpp"

namespace metalloid::runtime {

// Calls `compile` once a core is free, and then `report` on the same thread, which may wait as long as it likes.
void runInBackground(std::function<void()> compile, std::function<void()> report);

// `create` takes an NS::Error**, and returns a new object. `handler` borrows the two.
template <class Create, class Handler> void compileInBackground(const Create& create, const Handler& handler) {
  struct Outcome {
    std::invoke_result_t<Create, NS::Error**> made = nullptr;
    NS::Error* error = nullptr;
  };
  const auto outcome = std::make_shared<Outcome>();
  runInBackground([=] { outcome->made = create(&outcome->error)->autorelease(); },
                  [=] { handler(outcome->made, outcome->error); });
}

} // namespace metalloid::runtime
