#pragma once

#include "coherence/mapping.hpp"
#include "support/range.hpp"

#include <optional>

namespace metalloid::coherence {

// Two mappings of the same zeroed memory: the program's view, and our back door.
class FileViews {
public:
  // Throws a std::system_error if the system refuses.
  explicit FileViews(uint64_t size);
  FileViews(const FileViews&) = delete;

  std::byte* view() const { return view_->data(); }
  std::byte* backDoor() const { return backDoor_->data(); }

  // The system unmaps a file's pages when it joins them into a huge one, or splits that.
  void forbidHugePages() const;

  // Takes pages out of the view's page tables, and keeps their bytes.
  void unmap(Range range) const;

  // Also frees the page tables that the range fills, after which looking for mapped pages there takes no time. It ends
  // any registration with userfaultfd.
  void unmapWithTables(Range range) const;

private:
  const uint64_t size_;
  std::optional<Mapping> view_, backDoor_;
};

} // namespace metalloid::coherence
