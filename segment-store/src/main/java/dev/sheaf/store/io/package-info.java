/// Compressed and checksummed chunks of a file.
@NullMarked
package dev.sheaf.store.io;

import org.jspecify.annotations.NullMarked;
