/// What the planner asks of a scan, and what joins and top Ns tell it as they run.
@NullMarked
package dev.sheaf.exec.scan;

import org.jspecify.annotations.NullMarked;
