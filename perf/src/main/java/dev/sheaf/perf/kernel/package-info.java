/// JMH benchmarks of each SIMD kernel beside its plain twin.
@NullMarked
package dev.sheaf.perf.kernel;

import org.jspecify.annotations.NullMarked;
