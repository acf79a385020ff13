package dev.sheaf.store.scan;

import dev.sheaf.store.segment.SegmentInfo;

/// A piece of a scan that one thread takes: the rows from `from` up to `to` of one place.
sealed interface Morsel {
  int from();

  int to();

  record OfSegment(SegmentInfo segment, int from, int to) implements Morsel {}

  record OfMemory(MemoryRows rows, int from, int to) implements Morsel {}
}
