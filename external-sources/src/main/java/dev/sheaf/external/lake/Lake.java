package dev.sheaf.external.lake;

import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.CatalogDefinition;

/// Where a catalog's files are, and what the node remembers of all catalogs' files.
public record Lake(
    CatalogDefinition catalog, Storage storage, Snapshots snapshots, ColumnCache columns) {}
