#pragma once

#include <string>
#include <vector>

namespace metalloid::test {

struct Outcome {
  int status = 0; // 128 and the signal, if one ended the program
  std::string out, errors;
  long peakBytes = 0;
};

enum class ErrorsTo { Pipe, Terminal };

// Runs the program command[0], which lies beside the test, to its end.
Outcome runProgram(std::vector<std::string> command, ErrorsTo errorsTo = ErrorsTo::Pipe);

} // namespace metalloid::test
