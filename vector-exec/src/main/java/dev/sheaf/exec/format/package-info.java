/// The text of whole values, nested ones too.
@NullMarked
package dev.sheaf.exec.format;

import org.jspecify.annotations.NullMarked;
