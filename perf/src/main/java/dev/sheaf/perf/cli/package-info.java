/// The commands of `bin/perf`.
@NullMarked
package dev.sheaf.perf.cli;

import org.jspecify.annotations.NullMarked;
