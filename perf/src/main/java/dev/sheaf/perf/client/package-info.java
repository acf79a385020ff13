/// The stock clients, as things to time.
@NullMarked
package dev.sheaf.perf.client;

import org.jspecify.annotations.NullMarked;
