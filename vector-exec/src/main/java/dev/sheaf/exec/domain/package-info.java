/// Sets of values as ranges, which filters become, and their tests against bounds and vectors.
@NullMarked
package dev.sheaf.exec.domain;

import org.jspecify.annotations.NullMarked;
