/// Arithmetic on dates, decimals and 128-bit integers.
@NullMarked
package dev.sheaf.exec.value;

import org.jspecify.annotations.NullMarked;
