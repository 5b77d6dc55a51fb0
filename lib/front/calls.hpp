// The steps that several calls of the C interface share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "lib/front/handles.hpp"

namespace kilnfft::front {

inline constexpr int most_gpus = 64;  // in a descriptor

template <class T>
T& present(T* pointer) {
  require(pointer != nullptr, Code::invalid_value, "an argument is a null pointer");
  return *pointer;
}

inline void write_sizes(const std::vector<std::size_t>& sizes, std::size_t* out) {
  std::ranges::copy(sizes, &present(out));
}

// Some clients want no size.
inline void make_plan(const Borrowed& handle, const Request& request, std::size_t* sizes) {
  handle->make_plan(request);
  if (sizes != nullptr) write_sizes(handle->work_bytes(), sizes);
}

// If planning fails, there is no handle to destroy.
inline void create_plan(int* number, const Request& request) {
  int& out = present(number);
  const int created = create_handle();
  try {
    Borrowed(created)->make_plan(request);
  } catch (...) {
    destroy_handle(created);
    throw;
  }
  out = created;
}

// `Outer` is cudaLibXtDesc or hipLibXtDesc.
template <class Outer>
Descriptor view_of(Outer* outer) {
  const auto& inner = present(present(outer).descriptor);
  require(inner.nGPUs >= 1 && inner.nGPUs <= most_gpus, Code::invalid_value,
          "a descriptor must have 1 to 64 GPUs");
  return {{inner.GPUs, static_cast<std::size_t>(inner.nGPUs)},
          inner.data,
          inner.size,
          &outer->subFormat};
}

template <class Outer>
Outer* allocate_descriptor(const Borrowed& handle, int format) {
  struct Owned {
    Outer outer{};
    std::remove_pointer_t<decltype(Outer::descriptor)> inner{};
    std::vector<detail::DeviceMemory> memory;
  };
  const std::vector<std::size_t> sizes = handle->bytes_for(format);
  const auto owned = std::make_shared<Owned>();
  owned->outer.descriptor = &owned->inner;
  owned->outer.subFormat = format;
  owned->inner.nGPUs = static_cast<int>(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const int gpu = owned->inner.GPUs[i] = handle->gpus()[i];
    owned->inner.size[i] = sizes[i];
    if (sizes[i] == 0) continue;
    owned->inner.data[i] =
        owned->memory.emplace_back(detail::device_at(gpu).allocate(sizes[i])).get();
  }
  keep_descriptor({owned, &owned->outer});
  return &owned->outer;
}

template <class Outer>
void copy_descriptor(const Borrowed& handle, void* target, void* source, int direction) {
  enum : std::uint8_t { host_to_device, device_to_host, device_to_device };
  require(target != nullptr && source != nullptr, Code::invalid_value,
          "an argument is a null pointer");
  const auto view = [](void* address) { return view_of(static_cast<Outer*>(address)); };
  switch (direction) {
    case host_to_device: return handle->upload(source, view(target));
    case device_to_host: return handle->download(view(source), target);
    case device_to_device: return handle->copy(view(source), view(target));
    default: throw Failure(Code::invalid_value, "there is no such direction of copy");
  }
}

}  // namespace kilnfft::front
