/// The scalar functions, each an annotated static method, in families.
@NullMarked
package dev.sheaf.exec.function;

import org.jspecify.annotations.NullMarked;
