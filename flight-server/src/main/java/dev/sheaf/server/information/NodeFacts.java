package dev.sheaf.server.information;

import dev.sheaf.external.Connectors;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.server.catalog.BackupImage;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.history.LoadHistory;
import dev.sheaf.server.view.ViewIndex;
import java.util.List;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/// What a node knows beside its catalog.
///
/// @param activities those of all nodes
/// @param backups gives those in a folder, by their numbers
public record NodeFacts(
    UUID node,
    NodeStates nodes,
    LoadHistory loads,
    AuditLog audit,
    Supplier<List<Activity>> activities,
    Function<Address, SortedMap<Long, BackupImage>> backups,
    ViewIndex views,
    Connectors connectors) {}
