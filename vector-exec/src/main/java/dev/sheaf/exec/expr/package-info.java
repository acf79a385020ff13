/// Typed scalar expressions, their overloads and implicit casts.
@NullMarked
package dev.sheaf.exec.expr;

import org.jspecify.annotations.NullMarked;
