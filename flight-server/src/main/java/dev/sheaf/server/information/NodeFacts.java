package dev.sheaf.server.information;

import dev.sheaf.external.Connectors;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.server.advice.ScanLog;
import dev.sheaf.server.catalog.BackupImage;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.history.LoadHistory;
import dev.sheaf.server.history.QueryHistory;
import dev.sheaf.server.view.ViewIndex;
import dev.sheaf.store.segment.SegmentStore;
import java.util.List;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/// What a node knows beside its catalog.
///
/// @param activities those of all nodes
/// @param backups gives those in a folder, by their numbers
/// @param httpUrl empty if it has no HTTP port
public record NodeFacts(
    UUID node,
    NodeStates nodes,
    LoadHistory loads,
    AuditLog audit,
    Supplier<List<Activity>> activities,
    Function<Address, SortedMap<Long, BackupImage>> backups,
    ViewIndex views,
    Connectors connectors,
    QueryHistory queries,
    ScanLog scans,
    SegmentStore store,
    Supplier<String> httpUrl) {}
