// The members of each JSON object, in their order. One list serves for writing and for reading.
#pragma once

#include "runtime/engine/artifact.hpp"

#include <concepts>

namespace lanewise {

/// How an empty text or list is written.
enum class IfEmpty : std::uint8_t { Keep, Null, Omit };

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

void forEachMember(Is<Timings> auto &timings, const auto &visit) {
  visit("frontend_ms", timings.frontend);
  visit("optimize_ms", timings.optimize);
  visit("vectorize_ms", timings.vectorize);
  visit("codegen_ms", timings.codegen);
  visit("link_ms", timings.link);
  visit("compile_ms", timings.total);
  visit("cached", timings.cached);
}

void forEachMember(Is<Field> auto &field, const auto &visit) {
  visit("name", field.name);
  visit("offset", field.offset);
  visit("kind", field.element.kind);
  visit("record", field.element.record, IfEmpty::Omit);
  visit("shape", field.shape, IfEmpty::Omit);
}

void forEachMember(Is<Record> auto &record, const auto &visit) {
  visit("name", record.name);
  visit("size", record.size);
  visit("fields", record.fields);
}

void forEachMember(Is<Parameter> auto &parameter, const auto &visit) {
  visit("name", parameter.name);
  visit("type", parameter.type.spelling);
  visit("kind", parameter.type.kind);
  visit("indirection", parameter.type.indirection);
  visit("read_only", parameter.type.readOnly);
  visit("size", parameter.type.size);
  visit("extent", parameter.extent, IfEmpty::Null);
  visit("record", parameter.type.record, IfEmpty::Omit);
  visit("obstacle", parameter.type.obstacle, IfEmpty::Omit);
}

void forEachMember(Is<Signature> auto &signature, const auto &visit) {
  visit("name", signature.name);
  visit("declaration", signature.spelling);
  visit("result", signature.result.spelling);
  visit("result_kind", signature.result.kind);
  visit("result_indirection", signature.result.indirection);
  visit("result_read_only", signature.result.readOnly);
  visit("result_size", signature.result.size);
  visit("parameters", signature.parameters);
  visit("variadic", signature.variadic);
  visit("inferred", signature.inferred);
}

void forEachMember(Is<LoopReport> auto &loop, const auto &visit) {
  visit("function", loop.function);
  visit("file", loop.file);
  visit("line", loop.line);
  visit("column", loop.column);
  visit("header", loop.header, IfEmpty::Null);
  visit("depth", loop.depth);
  visit("vectorized", loop.vectorized);
  visit("width", loop.width);
  visit("interleave", loop.interleave);
  visit("techniques", loop.techniques);
  visit("code", loop.code, IfEmpty::Null);
  visit("reason", loop.reason, IfEmpty::Null);
  visit("hint", loop.hint, IfEmpty::Null);
  visit("scalar_cycles", loop.scalarCycles);
  visit("cycles", loop.cycles);
  visit("plan", loop.plan, IfEmpty::Omit);
  visit("plan_graph", loop.planGraph, IfEmpty::Omit);
}

void forEachMember(Is<RewriteReport> auto &rewrite, const auto &visit) {
  visit("pass", rewrite.pass);
  visit("function", rewrite.function);
  visit("file", rewrite.file);
  visit("line", rewrite.line);
  visit("column", rewrite.column);
  visit("subject", rewrite.subject);
  visit("applied", rewrite.applied);
  visit("width", rewrite.width);
  visit("techniques", rewrite.techniques);
  visit("code", rewrite.code, IfEmpty::Null);
  visit("reason", rewrite.reason, IfEmpty::Null);
  visit("hint", rewrite.hint, IfEmpty::Null);
}

void forEachMember(Is<StageReport> auto &stage, const auto &visit) {
  visit("pass", stage.pass);
  visit("function", stage.function, IfEmpty::Null);
  visit("ir", stage.ir, IfEmpty::Null);
}

void forEachMember(Is<Diagnostic> auto &diagnostic, const auto &visit) {
  visit("severity", diagnostic.severity);
  visit("file", diagnostic.file);
  visit("line", diagnostic.line);
  visit("column", diagnostic.column);
  visit("message", diagnostic.message);
  visit("rendered", diagnostic.rendered);
}

void forEachMember(Is<Report> auto &report, const auto &visit) {
  visit("loops", report.loops);
  visit("rewrites", report.rewrites);
  visit("functions", report.kernels);
  visit("diagnostics", report.diagnostics);
  visit("cpu", report.cpu);
  visit("tuned", report.tuned);
  visit("timings", report.timings);
  visit("stages", report.stages, IfEmpty::Omit);
}

void forEachMember(Is<jit::Kernel::Constant> auto &constant, const auto &visit) {
  visit("position", constant.position);
  visit("count", constant.count);
  visit("bytes", constant.bytes);
  visit("shape", constant.shape, IfEmpty::Omit);
}

void forEachMember(Is<jit::Premises> auto &premises, const auto &visit) {
  visit("dimensions", premises.dimensions, IfEmpty::Omit);
  visit("spelling", premises.spelling, IfEmpty::Omit);
  visit("alignment", premises.alignment);
  visit("least_bytes", premises.leastBytes);
  visit("non_null", premises.nonNull);
  visit("open_ended", premises.openEnded);
  visit("exclusive", premises.exclusive);
  visit("alias_class", premises.aliasClass, IfEmpty::Omit);
  visit("member_classes", premises.memberClasses, IfEmpty::Omit);
  visit("wrapped", premises.isWrapped);
  visit("item_length", premises.itemLength);
}

void forEachMember(Is<jit::Kernel> auto &kernel, const auto &visit) {
  visit("symbol", kernel.symbol);
  visit("scope", kernel.scope, IfEmpty::Omit);
  visit("c_convention", kernel.usesCConvention);
  visit("imports", kernel.imports, IfEmpty::Omit);
  visit("features", kernel.features, IfEmpty::Omit);
  visit("extents", kernel.extents);
  visit("premises", kernel.premises);
  visit("constants", kernel.constants);
}

} // namespace lanewise
