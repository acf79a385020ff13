/// The packed form of arrays, maps and structs.
@NullMarked
package dev.sheaf.exec.nested;

import org.jspecify.annotations.NullMarked;
