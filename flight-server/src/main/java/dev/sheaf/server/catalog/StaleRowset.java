package dev.sheaf.server.catalog;
import java.util.List;
import dev.sheaf.store.segment.SegmentInfo;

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
