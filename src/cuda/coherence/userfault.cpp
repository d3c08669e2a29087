#include "coherence/userfault.hpp"

#include "coherence/descriptor.hpp"
#include "coherence/pagemap.hpp"
#include "support/process.hpp"
#include "support/thread.hpp"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>

namespace metalloid::coherence {
namespace {

// Linux 6.7's interface, which older headers lack.
constexpr uint64_t featureProtectUnpopulated = 1 << 13, featureProtectAsync = 1 << 15, continueProtected = 1 << 1;

Descriptor openUserfault(bool forSystemCallsToo) {
  const int flags = O_CLOEXEC | O_NONBLOCK;
  if (!forSystemCallsToo) return Descriptor(int(syscall(SYS_userfaultfd, flags | UFFD_USER_MODE_ONLY)));
  if (const int number = int(syscall(SYS_userfaultfd, flags)); number >= 0) return Descriptor(number);
  const Descriptor device(open("/dev/userfaultfd", O_RDWR | O_CLOEXEC));
  return Descriptor(ioctl(device.get(), USERFAULTFD_IOC_NEW, flags));
}

// The process's userfaultfd, and the thread that serves its faults.
class Service {
public:
  static Service& get() {
    static Service& only = *new Service;
    return only;
  }

  Abilities abilities() const { return abilities_; }
  int userfault() const { return userfault_->get(); }

  void add(Range addresses, uint64_t mode, FaultHandler* handler) {
    if (!process_.isCurrent()) throw std::system_error(std::make_error_code(std::errc::operation_not_permitted));
    const std::lock_guard lock(mutex_);
    const auto after = watches_.upper_bound(addresses.begin);
    if (after != watches_.end() && after->second.addresses.overlaps(addresses))
      throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy));
    if (handler && !isServing_) {
      startThread("metalloid-pages", [this] { serve(); });
      isServing_ = true;
    }
    uffdio_register request{.range = {addresses.begin, addresses.size()}, .mode = mode};
    if (ioctl(userfault(), UFFDIO_REGISTER, &request) != 0) throw std::system_error(errno, std::system_category());
    watches_.emplace(addresses.end, Entry{addresses, handler});
  }

  void remove(Range addresses) {
    if (!process_.isCurrent()) return;
    const std::lock_guard lock(mutex_);
    uffdio_range range{addresses.begin, addresses.size()};
    ioctl(userfault(), UFFDIO_UNREGISTER, &range);
    watches_.erase(addresses.end);
  }

private:
  struct Entry {
    Range addresses;
    FaultHandler* handler;
  };

  Service() {
    // Recording writes needs no privilege, because the kernel resolves those faults itself.
    for (const Abilities choice : {Abilities{true, true}, Abilities{false, true}, Abilities{true, false}}) {
      if (choice.seesWrites && !pagemap::showsWrites()) continue;
      uffdio_api handshake{.api = UFFD_API};
      if (choice.seesWrites)
        handshake.features |= featureProtectAsync | featureProtectUnpopulated | UFFD_FEATURE_WP_HUGETLBFS_SHMEM;
      if (choice.hidesPages) handshake.features |= UFFD_FEATURE_MISSING_SHMEM | UFFD_FEATURE_MINOR_SHMEM;
      if (ioctl(userfault_.emplace(openUserfault(choice.hidesPages)).get(), UFFDIO_API, &handshake) != 0) continue;
      abilities_ = choice;
      return;
    }
  }

  // Holds the lock through `call`, so that `remove` waits for it.
  template <class Call> bool withHandler(uint64_t address, Call call) {
    const std::lock_guard lock(mutex_);
    const auto found = watches_.upper_bound(address);
    if (found == watches_.end() || address < found->second.addresses.begin || !found->second.handler) return false;
    return call(*found->second.handler, found->second.addresses.begin);
  }

  [[noreturn]] void serve() {
    std::deque<uint64_t> readingAhead;
    for (;;) {
      if (uffd_msg message; read(userfault(), &message, sizeof message) == sizeof message) {
        const auto fault = message.arg.pagefault;
        withHandler(fault.address, [&](FaultHandler& handler, uint64_t base) {
          handler.serve(fault.address - base, (fault.flags & UFFD_PAGEFAULT_FLAG_WRITE) != 0);
          if (std::ranges::count(readingAhead, base) == 0) readingAhead.push_back(base);
          return true;
        });
      } else if (!readingAhead.empty()) {
        if (withHandler(readingAhead.front(), [](FaultHandler& handler, uint64_t) { return handler.readAhead(); }))
          readingAhead.push_back(readingAhead.front());
        readingAhead.pop_front();
      } else {
        pollfd faults{.fd = userfault(), .events = POLLIN};
        poll(&faults, 1, -1);
      }
    }
  }

  const Process process_; // In a forked child, the descriptors still act on the parent's memory.
  std::optional<Descriptor> userfault_;
  Abilities abilities_;
  std::mutex mutex_;
  std::map<uint64_t, Entry> watches_; // by their ends
  bool isServing_ = false;
};

} // namespace

Abilities userfaultAbilities() { return Service::get().abilities(); }

Watch::Watch(std::span<std::byte> memory, Abilities abilities, FaultHandler* handler) {
  const uint64_t begin = reinterpret_cast<uint64_t>(memory.data());
  addresses_ = {begin, roundUp(begin + memory.size(), getpagesize())};
  const uint64_t hiding = UFFDIO_REGISTER_MODE_MISSING | UFFDIO_REGISTER_MODE_MINOR;
  Service::get().add(addresses_, (abilities.seesWrites ? UFFDIO_REGISTER_MODE_WP : 0) | (handler ? hiding : 0),
                     handler);
}

Watch::~Watch() { Service::get().remove(addresses_); }

Range Watch::addresses(Range range) const {
  return {addresses_.begin + range.begin, addresses_.begin + roundUp(range.end, getpagesize())};
}

std::vector<Range> Watch::written(Range range) const {
  std::vector<Range> result;
  uint64_t reached = range.begin;
  const auto addUpTo = [&](uint64_t offset) {
    if (reached < offset) result.push_back({reached, offset});
  };
  for (const Range clean : pagemap::unwritten(addresses(range))) {
    addUpTo(clean.begin - addresses_.begin);
    reached = std::max(reached, clean.end - addresses_.begin);
  }
  addUpTo(range.end);
  return result;
}

// If this fails, the pages go on counting as written.
void Watch::protect(Range range) const {
  const Range pages = addresses(range);
  uffdio_writeprotect request{.range = {pages.begin, pages.size()}, .mode = UFFDIO_WRITEPROTECT_MODE_WP};
  ioctl(Service::get().userfault(), UFFDIO_WRITEPROTECT, &request);
}

void Watch::map(Range range, bool protect, const std::function<void(Range)>& populate) const {
  const int userfault = Service::get().userfault();
  const Range pages = addresses(range);
  bool isPopulated = false;
  const uint64_t pageSize = getpagesize();
  uint64_t step = pages.size();
  for (Range rest = pages; !rest.empty();) {
    uffdio_continue request{.range = {rest.begin, std::min(step, rest.size())},
                            .mode = protect ? continueProtected : 0};
    ioctl(userfault, UFFDIO_CONTINUE, &request);
    if (request.mapped > 0) {
      rest.begin += request.mapped;
    } else if (errno == ENOENT && step > pageSize) {
      step = pageSize; // A request covers one mapping, and the program has split ours, as mlock on a part does.
    } else if (errno == EFAULT && !std::exchange(isPopulated, true)) {
      populate({rest.begin - addresses_.begin, rest.end - addresses_.begin});
    } else {
      // The page is mapped already. In any other case its threads fault again.
      uffdio_range page{rest.begin, pageSize};
      ioctl(userfault, UFFDIO_WAKE, &page);
      rest.begin += page.len;
    }
  }
}

} // namespace metalloid::coherence
