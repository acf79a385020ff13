package dev.sheaf.planner.bind;

import dev.sheaf.planner.plan.Plan;

/// A plan, with the names by which the query around it knows its columns.
record Relation(Plan plan, Scope scope) {}
