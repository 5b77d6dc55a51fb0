// The cost model's prices, with the values that stand where no table has been measured. They change
// which plan is chosen, and never what it computes.

// Instructions of a warp, beside arithmetic and memory accesses.
KILNFFT_PRICE(fixed_prologue, 12.9)
KILNFFT_PRICE(interpreted_prologue, 20)
KILNFFT_PRICE(fixed_butterfly, 12.4)
KILNFFT_PRICE(interpreted_butterfly, 60.7)
KILNFFT_PRICE(interpreted_leg, 3.68)
KILNFFT_PRICE(interpreted_dispatch, 5.65)
KILNFFT_PRICE(general_butterfly, 65)
KILNFFT_PRICE(flexible_butterfly, 10)
KILNFFT_PRICE(narrow_access, 2)
KILNFFT_PRICE(scalar_access, 3)
KILNFFT_PRICE(fixed_pair, 14)
KILNFFT_PRICE(interpreted_pair, 55)
KILNFFT_PRICE(mirrored_pair, 12)
KILNFFT_PRICE(packed_element, 15.9)
KILNFFT_PRICE(staged_element, 45.7)
KILNFFT_PRICE(staged_element_across, 59.8)
KILNFFT_PRICE(chirped_element, 7)
KILNFFT_PRICE(spill, 5.83)
KILNFFT_PRICE(block_start, 247)
KILNFFT_PRICE(cycles_per_instruction, 0.33)
KILNFFT_PRICE(fp64_share, 0.749)

// Cycles of the load/store unit.
KILNFFT_PRICE(shared_wavefront, 0.959)
KILNFFT_PRICE(table_wavefront, 0.959)
KILNFFT_PRICE(bank_conflicts, 0.555)
KILNFFT_PRICE(rader_conflicts, 3.02)
KILNFFT_PRICE(remote_store, 4.59)
KILNFFT_PRICE(loaded_line, 0.5)
KILNFFT_PRICE(stored_line, 0.5)

// Bytes to and from L2.
KILNFFT_PRICE(l2_loaded_sectors, 0.8)
KILNFFT_PRICE(l2_loaded_lines, 0.1)
KILNFFT_PRICE(l2_reloaded_sectors, 0.05)
KILNFFT_PRICE(l2_stored_sectors, 0.9)
KILNFFT_PRICE(l2_stored_lines, 0.1)
KILNFFT_PRICE(l2_cut_sectors, 1)
KILNFFT_PRICE(l2_long_table, 0.7)
KILNFFT_PRICE(l2_prefetch, 0.1)
KILNFFT_PRICE(port_bytes_per_cycle, 50)

// Bytes to and from DRAM.
KILNFFT_PRICE(dram_read, 0.9)
KILNFFT_PRICE(dram_write, 0.9)
KILNFFT_PRICE(dram_unprefetched, 0.03)
KILNFFT_PRICE(dram_read_pages, 0.03)
KILNFFT_PRICE(dram_written_pages, 0.03)
KILNFFT_PRICE(dram_cut_read_lines, 0.1)
KILNFFT_PRICE(dram_cut_written_lines, 0.1)
KILNFFT_PRICE(dram_fill, 1)
KILNFFT_PRICE(l2_kept, 0.5)
KILNFFT_PRICE(l2_absorbed, 0.4)

// A tile's chain of latencies, in cycles, and how much of its own work lengthens that.
KILNFFT_PRICE(start_latency, 74.8)
KILNFFT_PRICE(load_latency, 700)
KILNFFT_PRICE(miss_latency, 300)
KILNFFT_PRICE(scattered_load_latency, 61.3)
KILNFFT_PRICE(line_latency, 441)
KILNFFT_PRICE(round_latency, 55)
KILNFFT_PRICE(interpreted_latency, 181)
KILNFFT_PRICE(instruction_latency, 2.48)
KILNFFT_PRICE(own_issue, 0.0558)
KILNFFT_PRICE(own_load_store, 0.656)
KILNFFT_PRICE(own_memory, 0.401)
KILNFFT_PRICE(last_wave, 0.5)
KILNFFT_PRICE(drain, 0.527)

// Fused launches.
KILNFFT_PRICE(fused_latency, 1660)
KILNFFT_PRICE(clearing_microseconds, 5)
KILNFFT_PRICE(unit_weight, 1)
KILNFFT_PRICE(progress_weight, 1)
KILNFFT_PRICE(ring_memory, 1.05)
KILNFFT_PRICE(fused_drain, 1)

// Clusters.
KILNFFT_PRICE(cluster_memory, 1.2)
KILNFFT_PRICE(cluster_latency, 1100)

// Starting.
KILNFFT_PRICE(first_launch, 1)
KILNFFT_PRICE(next_launch, 1)
KILNFFT_PRICE(cold_fixed, 400)
KILNFFT_PRICE(cold_interpreted, 2000)
KILNFFT_PRICE(cold_instruction, 1)
KILNFFT_PRICE(cold_following, 0.7)
