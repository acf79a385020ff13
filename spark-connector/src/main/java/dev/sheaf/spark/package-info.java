/** A data source, catalog and JDBC dialect for Spark. It knows Sheaf only through Flight. */
@NullMarked
package dev.sheaf.spark;

import org.jspecify.annotations.NullMarked;
