// What every interpreter is built with.
#pragma once

#include <type_traits>

#include "codelets/device/tile.cuh"

namespace kilnfft::device {

// The radices that a kernel has codelets for, in increasing order.
template <int... Radices>
struct Codelets {
  // Calls body(std::integral_constant<int, radix>), found by bisection.
  template <int low = 0, int high = sizeof...(Radices), class Body>
  static KILNFFT_INLINE void dispatch(std::uint32_t radix, Body body) {
    constexpr int radices[] = {Radices..., 0};
    if constexpr (high - low == 1) {
      body(std::integral_constant<int, radices[low]>{});
    } else if constexpr (high > low) {
      constexpr int middle = (low + high) / 2;
      constexpr std::uint32_t boundary = radices[middle];
      if (radix < boundary) {
        dispatch<low, middle>(radix, body);
      } else {
        dispatch<middle, high>(radix, body);
      }
    }
  }
};

// A plain interpreter's direct paths know one format, and its lanes one arrangement. A general one
// pays for knowing them all, at every butterfly. One of folded tiles goes one way.
enum class Scope : std::uint8_t { plain, general, r2c, c2r };

}  // namespace kilnfft::device
