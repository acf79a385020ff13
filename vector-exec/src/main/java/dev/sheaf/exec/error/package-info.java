/// The one exception that users see, and its stable codes.
@NullMarked
package dev.sheaf.exec.error;

import org.jspecify.annotations.NullMarked;
