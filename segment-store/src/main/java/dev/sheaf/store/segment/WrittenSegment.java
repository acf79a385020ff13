package dev.sheaf.store.segment;

import dev.sheaf.store.statistics.RowSummary;

/// A new segment, and what its writer learnt of its rows.
public record WrittenSegment(SegmentInfo info, RowSummary summary) {}
