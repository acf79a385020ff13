package dev.sheaf.exec.join;

import dev.sheaf.exec.expr.ComparisonOperator;

/// The inequality of an ASOF join, `left operator right`, on columns that are as a [JoinKey]'s.
public record Nearest(int left, ComparisonOperator operator, int right) {}
