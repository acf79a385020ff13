package dev.sheaf.server.catalog;

import dev.sheaf.store.segment.SegmentId;
import java.util.List;

/// Files that no version of the catalog names from some entry on.
///
/// @param writeIds writes that ended without a commit, all of whose files are free
public record FreedFiles(List<SegmentId> segments, List<Long> writeIds) {}
