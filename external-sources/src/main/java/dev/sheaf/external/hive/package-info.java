/// Catalogs and tables of a Hive metastore.
@NullMarked
package dev.sheaf.external.hive;

import org.jspecify.annotations.NullMarked;
