/// Calls from one node to another, over Flight, authenticated by the cluster's secret.
@NullMarked
package dev.sheaf.server.peer;

import org.jspecify.annotations.NullMarked;
