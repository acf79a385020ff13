package dev.sheaf.planner.plan;

/// The part of a plan that runs between exchanges.
///
/// @param id its position in [QueryPlan#fragments]
/// @param parallel whether its rows may be worked on by several threads. If not, its leaf is an
///   exchange or constant rows, and its rows flow on one thread, in order
public record Fragment(int id, Plan root, boolean parallel) {}
