/// Finds out from a column's texts what type they have and how they are spelled, and then parses
/// them.
@NullMarked
package dev.sheaf.external.value;

import org.jspecify.annotations.NullMarked;
