/// The simple sources and streaming operators, and recursion.
@NullMarked
package dev.sheaf.exec.operator;

import org.jspecify.annotations.NullMarked;
