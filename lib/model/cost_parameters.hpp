// The cost model's constants, fitted to timings of random schedules on an H200. They change which
// plan is chosen, and never what it computes.
#pragma once

namespace kilnfft::detail::cost {

// Instructions of a warp, beside arithmetic and memory accesses.
inline constexpr double fixed_prologue = 12.9;
inline constexpr double interpreted_prologue = 10.6;
inline constexpr double fixed_butterfly = 12.4;
inline constexpr double interpreted_butterfly = 60.7;
inline constexpr double interpreted_leg = 3.68;
inline constexpr double interpreted_dispatch = 5.65;
inline constexpr double general_butterfly = 65;   // more, in a general interpreter
inline constexpr double flexible_butterfly = 10;  // more, in a box or for a format not compiled in
inline constexpr double fixed_pair = 14;
inline constexpr double interpreted_pair = 55;
inline constexpr double mirrored_pair = 12;
inline constexpr double packed_element = 15.9;
inline constexpr double staged_element = 45.7;
inline constexpr double staged_element_across = 59.8;
inline constexpr double spill = 5.83;       // for each register too few
inline constexpr double block_start = 247;  // cycles, at least, from one block to the next
inline constexpr double cycles_per_instruction = 0.33;
inline constexpr double fp64_share = 0.749;  // of the extra cycles that its slower pipe takes

// Cycles of the load/store unit.
inline constexpr double cycles_per_wavefront = 0.959;
inline constexpr double bank_conflicts = 0.555;  // more, where the first radix cannot avoid them
inline constexpr double rader_conflicts = 3.02;
inline constexpr double cycles_per_line = 0.12;

// Time in the memory system, as shares of a plain copy's.
inline constexpr double dram_efficiency = 0.92;
inline constexpr double wasted_load_sectors = 0.0855;
inline constexpr double wasted_store_sectors = 0.959;
inline constexpr double wasted_load_lines = 0.233;  // of scattered runs
inline constexpr double wasted_store_lines = 0.219;
inline constexpr double scattered_loads = 0.0057;
inline constexpr double scattered_stores = 0.0444;
inline constexpr double long_table = 0.701;
inline constexpr double l2_memory = 0.62;
inline constexpr double far_runs = 0.199;

// A tile's chain of latencies, in cycles, and how much of its own work lengthens that.
inline constexpr double start_latency = 74.8;
inline constexpr double load_latency = 838;
inline constexpr double scattered_load_latency = 61.3;  // more, as nothing prefetches it
inline constexpr double line_latency = 441;
inline constexpr double round_latency = 55;
inline constexpr double interpreted_latency = 181;
inline constexpr double instruction_latency = 2.48;
inline constexpr double own_issue = 0.0558;
inline constexpr double own_load_store = 0.656;
inline constexpr double own_memory = 0.401;

// Fused launches.
inline constexpr double fused_memory = 0.791;
inline constexpr double fused_latency = 1660;
inline constexpr double clearing_microseconds = 10;  // of the counters, which no launch overlaps
inline constexpr double unit_weight = 0.231;
inline constexpr double l2_overflow = 0.638;  // for each cube of the share of L2 in use

// Clusters.
inline constexpr double remote_store = 4.59;  // in local ones
inline constexpr double cluster_memory = 1.35;
inline constexpr double cluster_latency = 1100;

// Copies' worth of time that no two passes beat, even through L2.
inline constexpr double least_two_passes = 1.65;
inline constexpr double launch_microseconds = 2.5;
inline constexpr double cold_fixed = 400;  // cycles for each stage or copy, the first time
inline constexpr double cold_interpreted = 2500;
inline constexpr double drain = 0.527;  // chains that a launch waits for at its end

}  // namespace kilnfft::detail::cost
