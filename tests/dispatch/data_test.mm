#include "waiting.hpp"

#include <sys/mman.h>

namespace {

dispatch_data_t dataOf(std::string text) {
  dispatch_data_t data = dispatch_data_create(text.data(), text.size(), nil, DISPATCH_DATA_DESTRUCTOR_DEFAULT);
  std::fill(text.begin(), text.end(), '#');
  return data;
}

std::string regionsOf(dispatch_data_t data) {
  __block std::string text;
  dispatch_data_apply(data, ^(dispatch_data_t region, size_t offset, const void* bytes, size_t size) {
    text += std::to_string(offset) + ":" + std::string(static_cast<const char*>(bytes), size) + " ";
    return dispatch_data_get_size(region) == size;
  });
  return text;
}

TEST(Data, IsJoinedCutAndMapped) {
  dispatch_data_t whole =
      dispatch_data_create_concat(dataOf("abc"), dispatch_data_create_concat(dataOf(""), dataOf("defg")));
  EXPECT_EQ(dispatch_data_get_size(whole), 7);
  EXPECT_EQ(regionsOf(whole), "0:abc 3:defg ");
  EXPECT_EQ(regionsOf(dispatch_data_create_subrange(whole, 2, 3)), "0:c 1:de ");
  EXPECT_EQ(regionsOf(dispatch_data_create_subrange(whole, 4, SIZE_MAX)), "0:efg ");
  EXPECT_TRUE(dispatch_data_create_subrange(whole, 9, 1) == dispatch_data_empty);
  EXPECT_FALSE(dispatch_data_apply(whole, ^(dispatch_data_t, size_t, const void*, size_t) {
    return false;
  }));

  size_t size = 0, offset = 0;
  const void* bytes = nullptr;
  EXPECT_EQ(regionsOf(dispatch_data_copy_region(whole, 3, &offset)), "0:defg ");
  EXPECT_EQ(offset, 3);
  dispatch_data_t map = dispatch_data_create_map(whole, &bytes, &size);
  whole = nil;
  EXPECT_EQ(std::string(static_cast<const char*>(bytes), size), "abcdefg");
  EXPECT_EQ(regionsOf(map), "0:abcdefg ");
}

TEST(Data, CallsItsDestructorOnTheQueueAfterTheLastUse) {
  static const char bytes[] = "in place";
  dispatch_semaphore_t destroyed = dispatch_semaphore_create(0);
  dispatch_data_t whole = dispatch_data_create(bytes, 8, serialQueue("owner"), ^{
    EXPECT_STREQ(dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL), "owner");
    dispatch_semaphore_signal(destroyed);
  });
  const void* start = nullptr;
  dispatch_data_t part = dispatch_data_create_map(dispatch_data_create_subrange(whole, 3, 5), &start, nullptr);
  whole = nil;
  EXPECT_EQ(start, bytes + 3);
  EXPECT_TRUE(staysAway(destroyed));
  EXPECT_EQ(regionsOf(part), "0:place ");
  part = nil;
  EXPECT_TRUE(arrives(destroyed));
}

TEST(Data, FreesOrUnmapsItsBytes) {
  EXPECT_EQ(regionsOf(dispatch_data_create(strdup("heap"), 4, nil, DISPATCH_DATA_DESTRUCTOR_FREE)), "0:heap ");
  void* page = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  dispatch_data_t data = dispatch_data_create(page, 4096, nil, DISPATCH_DATA_DESTRUCTOR_MUNMAP);
  EXPECT_EQ(msync(page, 4096, MS_ASYNC), 0);
  EXPECT_EQ(dispatch_data_get_size(data), 4096);
  data = nil;
  EXPECT_EQ(msync(page, 4096, MS_ASYNC), -1);
}

} // namespace
