/// Iceberg's catalogs, snapshots and manifests, through Iceberg's own library.
@NullMarked
package dev.sheaf.external.iceberg;

import org.jspecify.annotations.NullMarked;
