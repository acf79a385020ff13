/// The hash join, its indexes for each kind of key, and the filters that it sends to scans.
@NullMarked
package dev.sheaf.exec.join;

import org.jspecify.annotations.NullMarked;
