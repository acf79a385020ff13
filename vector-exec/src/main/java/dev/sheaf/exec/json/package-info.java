/// The binary form of JSON values, and paths into them.
@NullMarked
package dev.sheaf.exec.json;

import org.jspecify.annotations.NullMarked;
