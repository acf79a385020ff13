/// Gives strings and sparse keys small numbers that all threads share.
@NullMarked
package dev.sheaf.exec.numbering;

import org.jspecify.annotations.NullMarked;
