/// The benchmarks themselves: who runs what in which order, and the reports.
@NullMarked
package dev.sheaf.perf.run;

import org.jspecify.annotations.NullMarked;
