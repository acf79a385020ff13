/// The HTTP port: Stream Load, the console's calls, metrics and probes.
@NullMarked
package dev.sheaf.server.http;

import org.jspecify.annotations.NullMarked;
