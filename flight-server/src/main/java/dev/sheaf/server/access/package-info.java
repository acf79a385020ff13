/// A node's secrets: password hashes, certificates and the cluster's secret, and the bounded shelf
/// of what users leave with it.
@NullMarked
package dev.sheaf.server.access;

import org.jspecify.annotations.NullMarked;
