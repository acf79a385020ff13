/// Regular expressions that match UTF-8 bytes in linear time.
@NullMarked
package dev.sheaf.exec.regex;

import org.jspecify.annotations.NullMarked;
