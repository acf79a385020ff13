/// Reads JSON and JSON Lines, a record to a row.
@NullMarked
package dev.sheaf.external.json;

import org.jspecify.annotations.NullMarked;
