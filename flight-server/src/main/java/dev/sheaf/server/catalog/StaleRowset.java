package dev.sheaf.server.catalog;

import dev.sheaf.store.segment.SegmentInfo;
import java.util.List;

/// The segments of a rowset that its tablet no longer has.
///
/// @param tabletNumber see [PartitionState#numberOf]
public record StaleRowset(
    long tableId,
    long tabletNumber,
    long id,
    long firstVersion,
    long lastVersion,
    List<SegmentInfo> segments) {}
