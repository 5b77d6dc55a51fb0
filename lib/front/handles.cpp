#include "lib/front/handles.hpp"

#include <climits>
#include <unordered_map>

namespace kilnfft::front {
namespace {

struct Table {
  std::mutex mutex;
  int last_number = 0;
  std::unordered_map<int, std::shared_ptr<Borrowed::Slot>> handles;
  std::unordered_map<const void*, std::shared_ptr<void>> descriptors;
};

// Never destroyed: clients destroy plans from their own static destructors.
Table& table() {
  static Table& only = *new Table;
  return only;
}

[[noreturn]] void refuse_handle(int number) {
  throw Failure(Code::invalid_plan, "there is no handle " + std::to_string(number));
}

// What is taken may wait for the GPU as it dies, so that must be outside the lock.
template <class Map, class Key>
auto take(Map& map, Key key) {
  const std::scoped_lock lock(table().mutex);
  return map.extract(key);
}

}  // namespace

int create_handle() {
  auto slot = std::make_shared<Borrowed::Slot>();
  const std::scoped_lock lock(table().mutex);
  int& number = table().last_number;
  do {
    number = number % INT_MAX + 1;
  } while (!table().handles.try_emplace(number, slot).second);
  return number;
}

void destroy_handle(int number) {
  if (!take(table().handles, number)) refuse_handle(number);
}

Borrowed::Borrowed(int number) {
  {
    const std::scoped_lock lock(table().mutex);
    const auto found = table().handles.find(number);
    if (found == table().handles.end()) refuse_handle(number);
    slot_ = found->second;
  }
  lock_ = std::unique_lock(slot_->mutex);
}

void keep_descriptor(std::shared_ptr<void> descriptor) {
  const std::scoped_lock lock(table().mutex);
  const void* const address = descriptor.get();
  table().descriptors.emplace(address, std::move(descriptor));
}

void free_descriptor(const void* address) {
  require(!take(table().descriptors, address).empty(), Code::invalid_value,
          "XtMalloc did not make this descriptor, or it is free already");
}

}  // namespace kilnfft::front
