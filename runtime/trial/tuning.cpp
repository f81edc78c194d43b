// Engine::tune: the cost model proposes, and the clock decides.
#include "runtime/engine/engine_state.hpp"
#include "runtime/engine/option_table.hpp"
#include "runtime/trial/comparison.hpp"
#include "runtime/trial/guarded_array.hpp"
#include "runtime/trial/isolated_call.hpp"
#include "runtime/trial/measurement.hpp"
#include "support/stopwatch.hpp"

#include <fmt/format.h>

namespace lanewise {
namespace {

/// A departure from the cost model's choice.
struct Variant {
  /// For `LoopOptions::rank`.
  unsigned rank = 0;
  vectorize::TailPolicy tail = vectorize::TailPolicy::Auto;
  bool widens = true;
  bool packs = true;
};

/// The cost model's choice and scalar code race whatever the budget, since the worst that tuning
/// can leave in place is code slower than scalar. The likeliest winners come next.
constexpr std::size_t alwaysTried = 2;
constexpr std::array variants{Variant{},
                              Variant{.widens = false, .packs = false},
                              Variant{.rank = 1},
                              Variant{.rank = 2},
                              Variant{.widens = false},
                              Variant{.rank = 3},
                              Variant{.tail = vectorize::TailPolicy::Scalar},
                              Variant{.tail = vectorize::TailPolicy::Masked},
                              Variant{.rank = 4},
                              Variant{.rank = 5}};

/// A single round of short calls would measure little but the clock.
constexpr std::chrono::nanoseconds leastTiming = std::chrono::milliseconds(10);

Artifact build(std::string_view source, jit::Settings settings, Variant variant) {
  jit::PipelineOptions &pipeline = settings.pipeline;
  pipeline.loop.rank = variant.rank;
  if (pipeline.loop.tail == vectorize::TailPolicy::Auto)
    pipeline.loop.tail = variant.tail;
  if (!variant.widens)
    pipeline.disabled.emplace_back("loop");
  if (!variant.packs)
    pipeline.disabled.emplace_back("slp");
  return buildArtifact(source, settings, Format::Object);
}

std::string describe(const Report &report) {
  std::vector<std::string> plans;
  for (const LoopReport &loop : report.loops)
    if (loop.vectorized || loop.width > 1)
      plans.push_back(
          fmt::format("line {}: {} x {}{}", loop.line, loop.width, loop.interleave,
                      llvm::is_contained(loop.techniques, "masked tail") ? ", masked tail" : ""));
  if (!plans.empty())
    return fmt::format("{}", fmt::join(plans, "; "));
  const auto packs = [](const RewriteReport &rewrite) {
    return rewrite.applied && rewrite.width > 1;
  };
  return std::ranges::any_of(report.rewrites, packs) ? "straight-line vectors" : "scalar";
}

std::size_t winnerAmong(std::span<const Tuning::Candidate> candidates) {
  // Less than this may be noise, and then the cost model's choice is the safer one.
  constexpr double margin = 1.03;
  const auto score = [&](const Tuning::Candidate &each) {
    return std::pair(!each.agrees, each.callTime * (&each == candidates.data() ? 1 : margin));
  };
  const auto winner = std::ranges::min_element(candidates, {}, score);
  if (!winner->agrees)
    throw Error(ErrorCode::BadArguments,
                "no build of the kernel gives the scalar code's results on these values; make it "
                "depend on its arguments alone, or use fp=strict");
  return winner - candidates.begin();
}

} // namespace

Tuning Engine::tune(std::string_view source, std::string_view name, const Arguments &arguments,
                    const Options &options, std::chrono::milliseconds budget) const {
  const Stopwatch watch;
  const Order order = state_->orderFor(options);
  const auto load = [&](const Artifact &artifact) {
    return Module(state_->load(artifact, order.settings));
  };
  // Alignment and overlap decide which code runs, and how fast.
  const auto copies = [&] { return copyWithLayout(arguments); };
  std::vector<Tuning::Candidate> candidates;
  std::size_t winner = 0;
  const Artifact best =
      state_->renew(source, Format::Object, order, [&](const jit::Settings &given) {
        jit::Settings scalar = given;
        // Unoptimized code would spend the budget.
        applyOptions({{"vectorizer", "none"}, {"fp", "strict"}}, scalar);
        const Module scalarModule = load(buildArtifact(source, scalar, Format::Object));
        const BoundCall reference(scalarModule, name, copies());
        const CallResult expected = reference.invoke();
        const auto rerun = [&](const Arguments &near) {
          return invokeIsolated({scalarModule, name, near}, expected.time);
        };

        std::vector<Artifact> builds;
        std::vector<BoundCall> calls;
        for (const auto [index, variant] : llvm::enumerate(variants)) {
          if (index >= alwaysTried && watch.elapsed() > budget * 2 / 3)
            break;
          Artifact artifact = build(source, given, variant);
          if (std::ranges::count(builds, artifact.code, &Artifact::code))
            continue;
          const Module module = load(builds.emplace_back(std::move(artifact)));
          std::optional<Leeway> leeway;
          if (given.pipeline.relaxed)
            leeway.emplace(given, builds.back().code, arguments, rerun);
          const std::vector<Comparison> verdicts =
              compareCalls(reference.signature(), expected, module.call(name, copies()), leeway);
          candidates.push_back(
              {describe(module.report()), {}, std::ranges::none_of(verdicts, &Comparison::wrong)});
          calls.emplace_back(module, name, calls.empty() ? copies() : calls.front().arguments());
        }
        for (const auto [index, time] : llvm::enumerate(measureCalls(
                 calls, std::max<std::chrono::nanoseconds>(budget - watch.elapsed(), leastTiming))))
          candidates[index].callTime = time;
        winner = winnerAmong(candidates);
        builds[winner].report.tuned = true;
        return std::move(builds[winner]);
      });
  return {load(best), std::move(candidates), winner};
}

} // namespace lanewise
