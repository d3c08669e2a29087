#pragma once

namespace clang {
class Preprocessor;
}

namespace metalloid::frontend {

// Makes the preprocessor throw an Error once macros have expanded to more tokens than the limit.
void limitExpansion(clang::Preprocessor& preprocessor);

// Reads all the tokens of the main file, and hands them back with Metal's words replaced by Clang's. Locations are
// kept, so that messages point at the user's text.
void rewriteToCpp(clang::Preprocessor& preprocessor);

} // namespace metalloid::frontend
