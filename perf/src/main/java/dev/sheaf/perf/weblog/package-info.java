/// Generates page views with the skew and the long strings of real ones.
@NullMarked
package dev.sheaf.perf.weblog;

import org.jspecify.annotations.NullMarked;
