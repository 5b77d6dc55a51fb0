#include "genfft/print_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "lib/model/kernel/occupancy.hpp"
#include "lib/model/kernel/tile_program.hpp"

namespace genfft {
namespace {

using namespace kilnfft::detail;
using kilnfft::device::Action;
using kilnfft::device::Moment;
using kilnfft::device::Stage;
using kilnfft::device::Walk;
using Lines = std::vector<std::string>;

void append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

Lines indented(Lines lines) {
  for (std::string& line : lines) line.insert(0, "  ");
  return lines;
}

const char* real_type(const KernelSpec& kernel) {
  return kernel.precision == kilnfft::Precision::f32 ? "float" : "double";
}

const char* argument_name(const KernelSpec& kernel) {
  if (is_fused(kernel.family)) return "fused";
  return is_fixed(kernel.family) ? "pass" : "arguments";
}

std::string print_beginning(const KernelSpec& kernel) {
  const char* const owner = is_fused(kernel.family) ? "fused.producer." : "arguments.";
  if (!is_fixed(kernel.family))
    return fmt::format("begin_pass({0}pass, {0}program.shape.threads);", owner);
  return fmt::format("begin_pass({}pass, {});", is_fused(kernel.family) ? owner : "",
                     kernel.schedule.threads);
}

std::string print(const Walk<>& walk) {
  return fmt::format("{{{}, Order::{}, {}}}", walk.count,
                     walk.order == Order::along ? "along" : "across", walk.run.value());
}

std::string print_shape(const Schedule& schedule, const Layout& layout) {
  return fmt::format(
      "{{.length = {}, .lanes = {}, .lane_pitch = {}, .threads = {}{}{}}}", schedule.length(),
      schedule.lanes, layout.lane_pitch, schedule.threads,
      schedule.input.step == Step::chirp ? ", .load = Step::chirp" : "",
      prefetch_moment(schedule) == Moment::start ? "" : ", .prefetch = Moment::after_loading");
}

// The template arguments of the tile that runs `schedule`, which is the kernel's own or its
// consumer's.
std::string print_traits(const KernelSpec& kernel, const Schedule& schedule) {
  const bool is_first = &schedule == &kernel.schedule;
  const bool is_last = !is_first || !is_fused(kernel.family);
  const bool is_general = kernel.variant == Variant::general;
  const bool has_columns = schedule.input.order == Order::across && !schedule.is_box();
  Lines traits;
  if (schedule.input.order == Order::along && !schedule.is_box() && !is_general) {
    traits.emplace_back(".unit_stride = true");
  }
  // The columns of a plane are whole transforms. A long row's second pass may not be its last.
  if (has_columns && kernel.rank() == 1 && kernel.family != Family::columns) {
    if (is_first) {
      traits.emplace_back(".in_columns = InColumns::always");
    } else if (kernel.family == Family::fused && (kernel.variant == Variant::plain || is_general)) {
      traits.emplace_back(".in_columns = InColumns::maybe");
    }
  }
  if (is_general || is_narrow(kernel.variant)) {
    const char* const access = is_general ? "any" : "narrow";
    if (is_first && kernel.family != Family::chirp_out) {
      traits.push_back(fmt::format(".input = Access::{}", access));
    }
    if (is_last && kernel.family != Family::chirp_in && kernel.family != Family::opening) {
      traits.push_back(fmt::format(".output = Access::{}", access));
    }
  }
  if (schedule.arrangement != Arrangement::even) {
    traits.emplace_back(schedule.is_box() ? ".lanes = Lanes::box" : ".lanes = Lanes::mirrored");
  }
  return fmt::format("{}, Traits{{{}}}", real_type(kernel), fmt::join(traits, ", "));
}

const char* port(bool is_global, Step step) {
  if (!is_global) return "Port::shared";
  return step == Step::chirp ? "Port::chirped" : "Port::global";
}

const char* name_of(Action action) {
  constexpr std::array names = {"descend", "pivot", "ascend", "split", "merge"};
  return names.at(static_cast<std::size_t>(action));
}

Lines print_stage(const std::string& tile, const std::string& ports, const Stage<>& stage) {
  Lines carries;
  for (const auto& carry : stage.position.carries) {
    if (carry.correction == 0) continue;
    carries.push_back(fmt::format("{{{}, {}}}", carry.period.value(), carry.correction));
  }
  return {fmt::format("{}<{}, {}>({}, {{", name_of(stage.action), stage.radix, ports, tile),
          fmt::format("    .butterflies = {}, .done = {}, .remaining = {},",
                      print(stage.butterflies), stage.done.value(), stage.remaining),
          fmt::format("    .position = {{{}, {{{}}}}}, .leg_pitch = {}, .twiddles = {}, "
                      ".first_power = {}}});",
                      stage.position.pitch, fmt::join(carries, ", "), stage.leg_pitch,
                      stage.twiddles, stage.first_power)};
}

// In even batches, each as large as the registers allow.
Lines print_exchange(const KernelSpec& kernel, const Schedule& schedule, const std::string& tile,
                     const std::string& ports, const Stage<>& stage) {
  const int registers_per_pair =
      (stage.action == Action::merge ? 4 : 6) * element_bytes(kernel.precision) / 8;
  const int reserved = schedule.arrangement == Arrangement::mirrored ? 28 : 22;
  const int most = std::max(1, (kernel.registers - reserved) / registers_per_pair);
  Lines lines;
  for (const auto& [starts, step, steps, lane_length, first_index] : make_pair_sweeps(schedule)) {
    if (steps == 0) continue;
    const std::uint32_t lanes = rows_of(schedule).lanes;
    const int whole = static_cast<int>(step.lane > 0 ? lanes / step.lane
                                                     : (lane_length - first_index) / step.index);
    const int batch = ceil_div(whole, ceil_div(whole, most));
    lines.push_back(fmt::format("exchange<Action::{}, {}, {}, {}, {}>({}, {},",
                                name_of(stage.action), batch, whole / batch, whole % batch, ports,
                                tile, stage.done.value()));
    lines.push_back(fmt::format("    {{{}, {{{}, {}}}, {}, {}, {}}});", print(starts), step.lane,
                                step.index, steps, lane_length, first_index));
  }
  return lines;
}

// From a located tile to its last store, with `before_last_stage` where it says.
Lines print_tile(const KernelSpec& kernel, const Schedule& schedule, const Layout& layout,
                 const Lines& before_last_stage = {}) {
  Lines lines;
  if (schedule.input.step == Step::packed) {
    lines = {fmt::format("copy_packed_in<{}>(tile);", schedule.length()), "barrier();"};
  }
  for (const auto& [stage, axis, reads_input, writes_output] :
       make_program(schedule, layout).stages) {
    const std::string tile = schedule.is_box()
                                 ? fmt::format("tile.turned({{.per_member = {}, .list = {}}})",
                                               stage.box.per_member.value(), stage.box.list)
                                 : "tile";
    const std::string comment =
        fmt::format("// Along {:c}.", 'x' + std::abs(axis - schedule.row_axis()));
    if (schedule.is_box() && std::ranges::count(lines, comment) == 0) lines.push_back(comment);
    if (writes_output) append(lines, before_last_stage);
    const std::string ports = fmt::format("{}, {}", port(reads_input, schedule.input.step),
                                          port(writes_output, schedule.output.step));
    append(lines, stage.radix == 0 ? print_exchange(kernel, schedule, tile, ports, stage)
                                   : print_stage(tile, ports, stage));
    if (!writes_output) lines.emplace_back("barrier();");
  }
  if (schedule.output.step == Step::packed) {
    lines.push_back(fmt::format("copy_packed_out<{}>(tile);", schedule.length()));
  }
  return lines;
}

Lines print_single_pass(const KernelSpec& kernel) {
  const Schedule& schedule = kernel.schedule;
  const Layout layout = choose_layout(schedule);
  Lines lines{fmt::format("const auto tile = locate_tile<{}>(", print_traits(kernel, schedule)),
              fmt::format("    pass, block_index(), {});", print_shape(schedule, layout))};
  const bool prefetches = kernel.family != Family::chirp_in && kernel.family != Family::chirp_out;
  if (prefetches && prefetch_moment(schedule) == Moment::start) {
    lines.emplace_back("prefetch_ahead(tile, Moment::start);");
  }
  append(lines, print_tile(kernel, schedule, layout));
  if (prefetches && prefetch_moment(schedule) == Moment::after_loading) {
    lines.insert(std::ranges::find(lines, "barrier();") + 1,
                 "prefetch_ahead(tile, Moment::after_loading);");
  }
  return lines;
}

Lines print_fused(const KernelSpec& kernel) {
  const auto side = [&](const char* name, const Schedule& schedule, const Lines& before_last_stage,
                        const char* finish) {
    const Layout layout = choose_layout(schedule);
    Lines lines{
        fmt::format("const auto tile = turn.{}_tile<{}>(", name, print_traits(kernel, schedule)),
        fmt::format("    {});", print_shape(schedule, layout))};
    append(lines, print_tile(kernel, schedule, layout, before_last_stage));
    lines.emplace_back(finish);
    return indented(lines);
  };
  Lines lines{"const Turn turn(fused);", "if (turn.produces()) {"};
  append(lines, side("producer", kernel.schedule, {"turn.await_free_slot();"},
                     "turn.finish_producing();"));
  lines.emplace_back("} else if (turn.consumes()) {");
  append(lines, side("consumer", kernel.consumer, {}, "turn.finish_consuming();"));
  lines.emplace_back("}");
  return lines;
}

Lines print_cluster(const KernelSpec& kernel) {
  const Layout layout = choose_layout(kernel.consumer);
  const int slab = kernel.consumer.length() / kernel.consumer.radices[0];
  const auto locate = [&](const char* name, const char* side, const Schedule& schedule,
                          const Layout& own) {
    return fmt::format("const auto {} = locate_tile<{}>(\n      fused.{}.pass, block_index(), {});",
                       name, print_traits(kernel, schedule), side, print_shape(schedule, own));
  };
  Lines lines{locate("columns", "producer", kernel.schedule, {}),
              locate("tile", "consumer", kernel.consumer, layout),
              fmt::format("scatter<{}>(columns, tile, {{.length = {}, .padding = {}}});",
                          kernel.schedule.length(), slab, layout.slab_pitch - slab)};
  append(lines, print_tile(kernel, kernel.consumer, layout));
  return lines;
}

Lines print_interpreter(const KernelSpec& kernel) {
  const auto alias = [](const char* name, const RadixSet& radices) {
    return fmt::format("using {} = RadixSet<{}>;", name, fmt::join(radices.list(), ", "));
  };
  const auto& [first, inner, last] = kernel.repertoire;
  if (kernel.family == Family::any_convolution) {
    return {alias("Radices", inner),
            fmt::format("run_convolution<{}, Radices>(arguments);", real_type(kernel))};
  }
  const char* const function = is_fused(kernel.family) ? "run_fused" : "run_transform";
  return {alias("First", first), alias("Inner", inner), alias("Last", last),
          fmt::format("{}<{}, Scope::{}, First, Inner, Last>({});", function, real_type(kernel),
                      variant_names.at(static_cast<std::size_t>(kernel.variant)),
                      argument_name(kernel))};
}

Lines print_body(const KernelSpec& kernel) {
  if (kernel.family == Family::tables) {
    return {fmt::format("fill_table(arguments, {});", table_kernel_threads)};
  }
  if (kernel.family == Family::exchange) {
    return {fmt::format("run_exchange<{}>(arguments);", real_type(kernel))};
  }
  if (!is_fixed(kernel.family)) return print_interpreter(kernel);
  if (kernel.family == Family::cluster) return print_cluster(kernel);
  return is_fused(kernel.family) ? print_fused(kernel) : print_single_pass(kernel);
}

}  // namespace

std::string print_kernel(const KernelSpec& kernel) {
  // Launch bounds are how ptxas is told the register budget.
  const int warps = kernel.max_threads() / warp_size;
  const int blocks = std::clamp(std::min(resident_warps(kernel.registers), 48) / warps, 1, 16);
  Lines body = print_body(kernel);
  if (kernel.family != Family::tables) {
    body.insert(body.begin(), print_beginning(kernel));
    if (kernel.family != Family::any_convolution) body.emplace_back("await_l1_prefetches();");
  }
  return fmt::format("KILNFFT_KERNEL({}, {})\n{}(KILNFFT_ARGUMENTS({}) {}) {{\n{}\n}}\n",
                     kernel.max_threads(), blocks, kernel.name(), argument_type(kernel),
                     argument_name(kernel), fmt::join(indented(body), "\n"));
}

std::set<CodeletKey> codelets_of(const KernelSpec& kernel) {
  std::set<CodeletKey> keys;
  for (const Schedule* schedule : {&kernel.schedule, &kernel.consumer}) {
    if (schedule->radices.empty()) continue;
    for (const Schedule& axis : axis_schedules(*schedule)) {
      for (const StageRole& role : stage_roles(axis)) {
        const int radix = axis.radices[role.digit];
        keys.insert({radix, role.reads_input && axis.input.step == Step::chirp});
        if (role.action == Action::pivot) keys.insert({radix});
      }
    }
  }
  const auto& [first, inner, last] = kernel.repertoire;
  for (const RadixSet* radices : {&first, &inner, &last}) {
    for (const int radix : radices->list()) keys.insert({radix});
  }
  return keys;
}

std::string argument_type(const KernelSpec& kernel) {
  if (kernel.family == Family::tables) return "TableArguments";
  if (is_fused(kernel.family)) return "FusedArguments";
  return is_fixed(kernel.family) ? "PassArguments" : "ProgramArguments";
}

}  // namespace genfft
