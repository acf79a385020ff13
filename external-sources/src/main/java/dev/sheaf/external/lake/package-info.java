/// The one scan of all lake formats: it prunes files and pages, applies deletions, and caches
/// columns.
@NullMarked
package dev.sheaf.external.lake;

import org.jspecify.annotations.NullMarked;
