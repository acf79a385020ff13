/// Decodes Parquet's pages straight into vectors.
@NullMarked
package dev.sheaf.external.parquet;

import org.jspecify.annotations.NullMarked;
