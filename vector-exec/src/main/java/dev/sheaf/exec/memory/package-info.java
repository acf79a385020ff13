/// The one memory budget, off-heap blocks and scopes, and the files that spills go to.
@NullMarked
package dev.sheaf.exec.memory;

import org.jspecify.annotations.NullMarked;
