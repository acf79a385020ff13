package dev.sheaf.planner.plan;

import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/// What a plan that runs on several nodes has besides.
///
/// @param nodes the coordinator first
/// @param alone the same query, run by the coordinator alone
/// @param fallback the plan to try next if one of the nodes is lost
public record Dispersal(List<UUID> nodes, QueryPlan alone, Supplier<QueryPlan> fallback) {}
