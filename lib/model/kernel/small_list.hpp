// A list with a fixed capacity: the schedule search makes too many to allocate them.
#pragma once

#include <array>
#include <initializer_list>
#include <utility>

namespace kilnfft::detail {

template <class T, int Capacity>
class SmallList {
 public:
  constexpr SmallList() = default;
  constexpr SmallList(std::initializer_list<T> values) {
    for (const T& value : values) push_back(value);
  }

  constexpr void push_back(const T& value) { values_.at(size_++) = value; }
  constexpr void push_back(T&& value) { values_.at(size_++) = std::move(value); }
  [[nodiscard]] constexpr int size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr T* begin() { return values_.data(); }
  [[nodiscard]] constexpr T* end() { return begin() + size_; }
  [[nodiscard]] constexpr const T* begin() const { return values_.data(); }
  [[nodiscard]] constexpr const T* end() const { return begin() + size_; }
  [[nodiscard]] constexpr T& operator[](int i) { return values_[i]; }
  [[nodiscard]] constexpr const T& operator[](int i) const { return values_[i]; }
  [[nodiscard]] constexpr T& front() { return values_[0]; }
  [[nodiscard]] constexpr const T& front() const { return values_[0]; }
  [[nodiscard]] constexpr T& back() { return values_[size_ - 1]; }
  [[nodiscard]] constexpr const T& back() const { return values_[size_ - 1]; }
  bool operator==(const SmallList&) const = default;

 private:
  std::array<T, Capacity> values_{};
  int size_ = 0;
};

}  // namespace kilnfft::detail
