// The objects that the C interface hands out. Any number or address may be looked up, from any
// thread, and one that is destroyed while in use lives until that use ends.
#pragma once

#include <memory>
#include <mutex>

#include "lib/front/handle.hpp"

namespace kilnfft::front {

// Never 0 or -1, which clients take for no plan, and not used again for 2^31 handles.
int create_handle();
void destroy_handle(int number);

// Holds a handle for one caller.
class Borrowed {
 public:
  explicit Borrowed(int number);

  Handle* operator->() const { return &slot_->handle; }

  struct Slot {
    std::mutex mutex;
    Handle handle;
  };

 private:
  std::shared_ptr<Slot> slot_;
  std::unique_lock<std::mutex> lock_;
};

// Descriptors that XtMalloc made, by their address.
void keep_descriptor(std::shared_ptr<void> descriptor);
void free_descriptor(const void* address);

}  // namespace kilnfft::front
