/// Parsing and printing numbers and times without making a String.
@NullMarked
package dev.sheaf.exec.text;

import org.jspecify.annotations.NullMarked;
