// One 2-D or 3-D transform in slabs. Natural order deals out the slowest axis, and shuffled order
// the next; a transform takes the data from either to the other.
//
// Each GPU transforms the axes that it holds whole, a chunk of its slab at a time, and sends one
// chunk while it computes the next. What arrives in its work area has the remaining axis whole.
#include <algorithm>
#include <array>
#include <map>

#include "lib/plan/plan_maker.hpp"
#include "lib/problem/arrays.hpp"
#include "lib/spread/spread_plan.hpp"

namespace kilnfft::spread {
namespace {

constexpr std::size_t most_chunks = 4;
constexpr std::int64_t least_chunk_bytes = 1 << 20;

class SpreadGrid final : public SpreadPlan {
 public:
  SpreadGrid(const Problem& problem, std::span<detail::Device* const> devices)
      : SpreadPlan(devices), problem_(problem), bins_(problem.axes.size()) {
    std::ranges::transform(problem.axes, bins_.begin(), &Dimension::length);
    if (is_real()) bins_.back() = detail::half_spectrum(bins_.back());
    matrix_ = {bins_[0], bins_[1],
               (bins_.size() == 3 ? bins_[2] : 1) * detail::element_bytes(problem.precision)};
    shares_ = {even_shares(bins_[0], devices.size()), even_shares(bins_[1], devices.size())};
    description_ =
        to_string(problem) + ", in slabs over " + std::to_string(devices.size()) + " GPUs\n";
    for (std::size_t gpu = 0; gpu < devices.size(); ++gpu) plan_gpu(gpu);
  }

  [[nodiscard]] std::vector<std::size_t> bytes_for(SubFormat format) const override {
    return most_bytes(std::array{format, SubFormat::in_place, SubFormat::shuffled});
  }

 private:
  // What one GPU does in one direction, starting from one format.
  struct Phases {
    std::vector<std::pair<Range, std::size_t>> chunks;  // of its slab, each with its plan's number
    std::size_t last_plan = 0;
  };

  [[nodiscard]] bool is_real() const { return detail::is_real(problem_.kind); }
  [[nodiscard]] std::vector<std::size_t> slab_bytes() const {
    return most_bytes(std::array{SubFormat::in_place, SubFormat::shuffled});
  }

  [[nodiscard]] std::size_t dealt_axis(SubFormat format) const {
    if (format == SubFormat::shuffled_input) {
      throw Unsupported("only a 1-D transform has a shuffled input");
    }
    if (is_real() && (format == SubFormat::input || format == SubFormat::output)) {
      throw Unsupported("a real grid has padded rows, so it takes the in-place formats");
    }
    return format == SubFormat::shuffled || format == SubFormat::output ? 1 : 0;
  }

  // The real axis must be whole while it is real.
  [[nodiscard]] bool can_start_from(std::size_t dealt) const {
    if (!is_real() || bins_.size() == 3) return true;
    return dealt == (problem_.kind == Kind::real_to_complex ? 0 : 1);
  }

  // The axis that was dealt at the start is transformed last, and so is a C2R's real one.
  [[nodiscard]] bool comes_last(std::size_t axis, std::size_t dealt_at_start) const {
    if (is_real() && axis + 1 == bins_.size()) return problem_.kind == Kind::complex_to_real;
    return axis == dealt_at_start;
  }

  // Over a slab with `count` along the dealt axis, packed as if it had `held`.
  [[nodiscard]] Problem phase(Kind kind, bool is_last, std::size_t dealt, std::int64_t count,
                              std::int64_t held) const {
    const std::size_t real_axis = is_real() ? bins_.size() - 1 : bins_.size();
    const bool is_real_now = is_real() && is_last == (kind == Kind::complex_to_real);
    const Kind complex_kind = detail::is_inverse(kind) ? Kind::inverse : Kind::forward;
    Problem made{.kind = is_real_now ? kind : complex_kind,
                 .precision = problem_.precision,
                 .placement = is_last ? Placement::out_of_place : Placement::in_place,
                 .scale = is_last ? problem_.scale : 1};
    const std::size_t dealt_at_start = is_last ? 1 - dealt : dealt;
    std::int64_t stride = 1;
    for (std::size_t axis = bins_.size(); axis-- > 0;) {
      const bool is_transformed = axis != dealt && comes_last(axis, dealt_at_start) == is_last;
      const std::int64_t samples = axis == real_axis ? stride : 2 * stride;
      Dimension dimension{is_transformed ? problem_.axes[axis].length : bins_[axis],
                          made.kind == Kind::real_to_complex ? samples : stride,
                          made.kind == Kind::complex_to_real ? samples : stride};
      if (axis == dealt) dimension.length = count;
      auto& list = is_transformed ? made.axes : made.loops;
      list.insert(list.begin(), dimension);
      stride *= axis == dealt ? held : bins_[axis];
    }
    return made;
  }

  void plan_gpu(std::size_t gpu) {
    std::vector<Problem> problems;
    const auto number_of = [&](const Problem& problem) -> std::size_t {
      if (std::ranges::count(problems, problem) == 0) problems.push_back(problem);
      return std::ranges::find(problems, problem) - problems.begin();
    };
    const std::size_t bytes = slab_bytes()[gpu];
    const std::size_t chunks = std::clamp<std::size_t>(bytes / least_chunk_bytes, 1, most_chunks);
    for (const Kind kind : detail::directions_of(problem_.kind)) {
      for (const std::size_t dealt : {0, 1}) {
        if (!can_start_from(dealt)) continue;
        Phases& phases = phases_[{gpu, kind, dealt}];
        const std::int64_t before = shares_.at(dealt)[gpu].size();
        const std::int64_t after = shares_.at(1 - dealt)[gpu].size();
        for (const Range chunk : even_shares(before, chunks)) {
          if (chunk.size() > 0)
            phases.chunks.emplace_back(chunk,
                                       number_of(phase(kind, false, dealt, chunk.size(), before)));
        }
        phases.last_plan = number_of(phase(kind, true, 1 - dealt, after, after));
      }
    }
    plans_.push_back(make_plans(gpu, problems, bytes));
  }

  [[nodiscard]] Distribution distribution(SubFormat format, SubFormat /*other*/) const override {
    return dealt_axis(format) == 0 ? Distribution::by_rows(matrix_, shares_[0])
                                   : Distribution::by_columns(matrix_, shares_[1]);
  }

  [[nodiscard]] SubFormat result_of(Kind /*kind*/, SubFormat input, SubFormat /*output*/,
                                    bool /*is_in_place*/) const override {
    if (!can_start_from(dealt_axis(input))) {
      throw Unsupported("a 2-D R2C starts in natural order, and a 2-D C2R in shuffled order");
    }
    return dealt_axis(input) == 0 ? SubFormat::shuffled : SubFormat::in_place;
  }

  void enqueue(Kind kind, Spread input, Spread output, std::span<void* const> work) override {
    const std::size_t dealt = dealt_axis(input.format);
    const Distribution held = distribution(input.format, input.format);
    const Distribution wanted = distribution(output.format, output.format);
    const std::vector<Memory> data = team_.buffers(output.data);
    const std::vector<Memory> staged = team_.buffers(work);
    for (const Piece& piece : held.pieces) {
      const std::size_t gpu = piece.holder;
      if (input.data[gpu] != output.data[gpu]) {
        team_.device(gpu).copy(output.data[gpu], input.data[gpu], held.bytes_of(gpu),
                               team_.stream(gpu));
      }
      const std::int64_t line_bytes = matrix_.cell_bytes * (dealt == 0 ? matrix_.columns : 1);
      const std::int64_t first = shares_.at(dealt)[gpu].begin;
      for (const auto& [chunk, number] : phases_.at({gpu, kind, dealt}).chunks) {
        std::byte* const start = data[gpu].data + chunk.begin * line_bytes;
        run(gpu, plans_[gpu][number], start, start, work);
        const Range done{first + chunk.begin, first + chunk.end};
        team_.send(piece, dealt == 0 ? done : piece.rows, dealt == 0 ? piece.columns : done,
                   data[gpu], wanted, staged);
      }
    }
    team_.await_arrivals();
    for (const Piece& piece : wanted.pieces) {
      const std::size_t gpu = piece.holder;
      run(gpu, plans_[gpu][phases_.at({gpu, kind, dealt}).last_plan], work[gpu], output.data[gpu],
          work);
    }
  }

  Problem problem_;
  std::vector<std::int64_t> bins_;  // the complex lengths
  Matrix matrix_;
  std::array<std::vector<Range>, 2> shares_;  // of the two axes that can be dealt
  std::vector<std::vector<Plan>> plans_;      // by GPU
  std::map<std::tuple<std::size_t, Kind, std::size_t>, Phases>
      phases_;  // by GPU, kind and dealt axis
};

}  // namespace

std::unique_ptr<SpreadPlan> spread_grid(const Problem& problem,
                                        std::span<detail::Device* const> devices) {
  return std::make_unique<SpreadGrid>(problem, devices);
}

}  // namespace kilnfft::spread
