/// Puts a node together from all the other packages, on a locked data folder.
@NullMarked
package dev.sheaf.server.node;

import org.jspecify.annotations.NullMarked;
