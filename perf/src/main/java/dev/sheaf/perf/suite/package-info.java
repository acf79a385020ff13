/// The tables and queries of each suite, in every engine's dialect.
@NullMarked
package dev.sheaf.perf.suite;

import org.jspecify.annotations.NullMarked;
