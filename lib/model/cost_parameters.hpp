// The cost model's constants, fitted to timings of random schedules on an H200. They change which
// plan is chosen, and never what it computes.
#pragma once

namespace kilnfft::detail::cost {

// Instructions of a warp, beside arithmetic and memory accesses.
inline constexpr double fixed_prologue = 16.4;
inline constexpr double interpreted_prologue = 25;
inline constexpr double fixed_butterfly = 22.5;
inline constexpr double interpreted_butterfly = 42.2;
inline constexpr double interpreted_leg = 3.71;
inline constexpr double interpreted_dispatch = 14;
inline constexpr double packed_element = 10.6;
inline constexpr double staged_element = 36.3;
inline constexpr double cycles_per_instruction = 0.326;
inline constexpr double fp64_share = 0.93;  // of the extra cycles that its slower pipe takes

// Cycles of the load/store unit.
inline constexpr double cycles_per_wavefront = 0.521;
inline constexpr double bank_conflicts = 1.56;  // more, where the first radix cannot avoid them
inline constexpr double rader_conflicts = 14.6;
inline constexpr double cycles_per_line = 0.277;

// Time in the memory system, as shares of a plain copy's.
inline constexpr double dram_efficiency = 0.909;
inline constexpr double wasted_load_sectors = 0.0654;
inline constexpr double wasted_store_sectors = 0.722;
inline constexpr double wasted_load_lines = 0.0938;  // of scattered runs
inline constexpr double wasted_store_lines = 0.473;
inline constexpr double scattered_loads = 0.0114;
inline constexpr double scattered_stores = 0.289;
inline constexpr double long_table = 0.3;
inline constexpr double small_l1 = 0.057;  // when tiles take all the shared memory

// A tile's chain of latencies, in cycles, and how much of its own work lengthens that.
inline constexpr double start_latency = 103;
inline constexpr double load_latency = 1180;
inline constexpr double scattered_load_latency = 54;  // more, as nothing prefetches it
inline constexpr double round_latency = 140;
inline constexpr double interpreted_latency = 149;
inline constexpr double instruction_latency = 1.23;
inline constexpr double own_issue = 0.381;
inline constexpr double own_load_store = 0.731;
inline constexpr double own_memory = 0.275;

// Fused launches.
inline constexpr double fused_memory = 0.763;
inline constexpr double fused_latency = 1920;
inline constexpr double l2_overflow = 0.284;  // per square of the share of L2 that a unit takes

inline constexpr double softness = 3.63;  // the power of the norm that stands for a maximum
inline constexpr double launch_microseconds = 2.5;
inline constexpr double drain = 0.506;  // chains that a launch waits for at its end

}  // namespace kilnfft::detail::cost
