#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseSet.h>

namespace clang {
class Preprocessor;
}

namespace metalloid::frontend {

class Portability;

// The word `thread` leaves no trace in a type. These are the places of each * and & that it may apply to.
using ThreadSigils = llvm::DenseSet<clang::SourceLocation>;

// What only the tokens show.
struct TokenFacts {
  ThreadSigils threadSigils;
  bool namesInt8 = false;
  bool namesTensor = false;
  bool namesTexture = false;
  bool hasOptionalName = false;
  bool declaresInitializerList = false;
};

// Reads all the tokens of the main file, and hands them back with Metal's words replaced by Clang's. Locations are
// kept, so that messages point at the user's text.
TokenFacts rewriteToCpp(clang::Preprocessor& preprocessor, Portability& portability);

} // namespace metalloid::frontend
