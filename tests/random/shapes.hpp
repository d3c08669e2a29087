// The kinds of kernel that are generated. Each fills a fresh draft.
#pragma once

#include "draft.hpp"

namespace metalloid::test::random {

// Straight-line code from inputs to outputs, perhaps under a bounds check.
void writeMap(Draft& draft);

// A reduction or a scan in threadgroup memory, in one of the usual forms.
void writeReduction(Draft& draft);

// Loops over each thread's own row, records of several fields, and clamped indices.
void writeRows(Draft& draft);

// Nested branches, loops, jumps, helpers, barriers and every kind of memory.
void writeTangle(Draft& draft);

} // namespace metalloid::test::random
