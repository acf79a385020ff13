package dev.sheaf.planner.session;

import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.FileResolver;
import java.time.Instant;

/// Everything outside a statement's text on which its meaning depends.
///
/// @param externalCatalog the session's current catalog, or empty if that is Sheaf's own
/// @param database the session's current database, which may since have been dropped
/// @param now the instant that `now()` returns throughout the statement
/// @param version what `version()` returns
public record PlanningContext(
    CatalogView catalog,
    FileResolver files,
    String externalCatalog,
    String database,
    Settings settings,
    Instant now,
    String version) {}
