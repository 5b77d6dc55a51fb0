#include "genfft/print_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "lib/model/layout.hpp"
#include "lib/model/occupancy.hpp"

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

std::string print(const Walk<>& walk) {
  return fmt::format("{{{}, Order::{}, {}}}", walk.count,
                     walk.order == Order::along ? "along" : "across", walk.run.value());
}

std::string print_shape(const Schedule& schedule, const Layout& layout) {
  const kilnfft::device::TileShape shape = make_program(schedule, layout).shape;
  return fmt::format("{{.length = {}, .lanes = {}, .lane_pitch = {}, .threads = {}{}{}}}",
                     shape.length, shape.lanes, shape.lane_pitch, shape.threads,
                     shape.load == Step::chirp ? ", .load = Step::chirp" : "",
                     shape.prefetch == Moment::start ? "" : ", .prefetch = Moment::after_loading");
}

const char* port(bool is_global, Step step) {
  if (!is_global) return "Port::shared";
  return step == Step::chirp ? "Port::chirped" : "Port::global";
}

const char* function_name(Action action) {
  if (action == Action::pivot) return "pivot";
  return action == Action::descend ? "descend" : "ascend";
}

Lines print_stage(const Schedule& schedule, const StageRole& role, const Stage<>& stage) {
  Lines carries;
  for (const auto& carry : stage.position.carries) {
    if (carry.correction == 0) continue;
    carries.push_back(fmt::format("{{{}, {}}}", carry.period.value(), carry.correction));
  }
  return {fmt::format("{}<{}, {}, {}>(tile, {{", function_name(role.action), stage.radix,
                      port(role.reads_input, schedule.input.step),
                      port(role.writes_output, schedule.output.step)),
          fmt::format("    .butterflies = {}, .done = {}, .remaining = {},",
                      print(stage.butterflies), stage.done.value(), stage.remaining),
          fmt::format("    .position = {{{}, {{{}}}}}, .leg_pitch = {}, .twiddles = {}, "
                      ".first_power = {}}});",
                      stage.position.pitch, fmt::join(carries, ", "), stage.leg_pitch,
                      stage.twiddles, stage.first_power)};
}

// From a located tile to its last store, with `before_last_stage` where it says.
Lines print_tile(const Schedule& schedule, const Layout& layout,
                 const Lines& before_last_stage = {}) {
  const bool is_packed = schedule.input.step == Step::packed;
  Lines lines;
  if (is_packed)
    lines = {fmt::format("copy_packed_in<{}>(tile);", schedule.length()), "barrier();"};
  for (const StageRole& role : stage_roles(schedule)) {
    if (role.writes_output) append(lines, before_last_stage);
    append(lines, print_stage(schedule, role, make_stage(schedule, layout, role)));
    if (!role.writes_output) lines.emplace_back("barrier();");
  }
  if (is_packed) lines.push_back(fmt::format("copy_packed_out<{}>(tile);", schedule.length()));
  return lines;
}

Lines print_single_pass(const KernelSpec& kernel) {
  const Schedule& schedule = kernel.schedule;
  const Layout layout = choose_layout(schedule);
  const bool has_rows = schedule.input.order == Order::along;
  Lines lines{
      fmt::format("const auto tile = locate_tile<{}>(pass, block_index(),", real_type(kernel)),
      fmt::format("    {}, {{{} = true}});", print_shape(schedule, layout),
                  has_rows ? ".unit_stride" : ".may_be_in_columns")};
  if (!has_rows) {
    lines.emplace_back("assume(tile.in_columns());");
  } else if (prefetch_moment(schedule) == Moment::start) {
    lines.emplace_back("prefetch_ahead(tile, Moment::start);");
  }
  append(lines, print_tile(schedule, layout));
  if (has_rows && prefetch_moment(schedule) == Moment::after_loading) {
    lines.insert(std::ranges::find(lines, "barrier();") + 1,
                 "prefetch_ahead(tile, Moment::after_loading);");
  }
  return lines;
}

Lines print_fused(const KernelSpec& kernel) {
  const auto side = [&](const char* name, const Schedule& schedule, const Lines& before_last_stage,
                        const char* finish) {
    const Layout layout = choose_layout(schedule);
    Lines lines{fmt::format("const auto tile = turn.{}_tile<{}>({});", name, real_type(kernel),
                            print_shape(schedule, layout))};
    append(lines, print_tile(schedule, layout, before_last_stage));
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
  const auto locate = [&](const char* name, const char* side, const std::string& shape) {
    return fmt::format(
        "const auto {} = locate_tile<{}>(fused.{}.pass, block_index(),\n      {}, {{}});", name,
        real_type(kernel), side, shape);
  };
  Lines lines{locate("columns", "producer", print_shape(kernel.schedule, {})),
              locate("tile", "consumer", print_shape(kernel.consumer, layout)),
              fmt::format("scatter<{}>(columns, tile, {{.length = {}, .padding = {}}});",
                          kernel.schedule.length(), slab, layout.slab_pitch - slab)};
  append(lines, print_tile(kernel.consumer, layout));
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
          fmt::format("{}<{}, First, Inner, Last>({});", function, real_type(kernel),
                      argument_name(kernel))};
}

Lines print_body(const KernelSpec& kernel) {
  if (kernel.family == Family::tables) {
    return {fmt::format("fill_table(arguments, {});", table_kernel_threads)};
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
  return fmt::format(
      "KILNFFT_KERNEL({}, {})\n{}(KILNFFT_ARGUMENTS({}) {}) {{\n  "
      "follow_previous_launch();\n{}\n}}\n",
      kernel.max_threads(), blocks, kernel.name(), argument_type(kernel), argument_name(kernel),
      fmt::join(indented(print_body(kernel)), "\n"));
}

std::set<CodeletKey> codelets_of(const KernelSpec& kernel) {
  std::set<CodeletKey> keys;
  for (const Schedule* schedule : {&kernel.schedule, &kernel.consumer}) {
    for (const StageRole& role : stage_roles(*schedule)) {
      const int radix = schedule->radices[role.digit];
      const bool is_half = role.reads_input && schedule->input.step == Step::chirp;
      keys.insert({radix, is_half});
      if (role.action == Action::pivot) keys.insert({radix});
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
