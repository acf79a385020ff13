/// Writes a result as Parquet, CSV, JSON Lines or Arrow, to a file that appears whole or not at
/// all.
@NullMarked
package dev.sheaf.external.export;

import org.jspecify.annotations.NullMarked;
