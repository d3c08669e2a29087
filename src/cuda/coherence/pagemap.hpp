// What Linux's /proc/self/pagemap says of the process's pages. Ranges are addresses, and are whole pages.
#pragma once

#include "support/range.hpp"

#include <vector>

namespace metalloid::coherence::pagemap {

bool isReadable();

// Linux 6.7 has it.
bool showsWrites();

// The pages that userfaultfd has protected, and that have not been written since.
std::vector<Range> unwritten(Range addresses);

// The pages that the page tables map. If the system does not say, all of them.
std::vector<Range> mapped(Range addresses);

// Swapping a page out unmaps it. This count rises whenever that may have happened, as far as has been noted.
uint64_t swapCount();
void noteSwapping();

// Notes it if the system has looked for pages to swap out since the last call.
void lookForSwapping();

} // namespace metalloid::coherence::pagemap
