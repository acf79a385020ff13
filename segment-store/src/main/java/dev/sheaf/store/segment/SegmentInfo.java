package dev.sheaf.store.segment;

/// What the catalog keeps of a segment.
///
/// @param checksum the footer's, which covers every other checksum, so it identifies the contents
public record SegmentInfo(SegmentId id, int rows, long bytes, int checksum) {}
