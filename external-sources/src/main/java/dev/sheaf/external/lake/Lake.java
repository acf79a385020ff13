package dev.sheaf.external.lake;

import dev.sheaf.external.storage.Storage;

/// Where a catalog's files are, and what the node remembers of all catalogs' files.
public record Lake(Storage storage, Snapshots snapshots, ColumnCache columns) {}
