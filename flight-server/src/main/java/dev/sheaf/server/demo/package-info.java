/// The events that `sheaf demo` and the benchmarks generate, and the demo's questions.
@NullMarked
package dev.sheaf.server.demo;

import org.jspecify.annotations.NullMarked;
