/// The scan of files in any format, with its columns from paths and its count of bad rows.
@NullMarked
package dev.sheaf.external.scan;

import org.jspecify.annotations.NullMarked;
