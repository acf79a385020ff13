/// Which partition and bucket a row belongs in, and so which tablets a filter can match.
@NullMarked
package dev.sheaf.planner.routing;

import org.jspecify.annotations.NullMarked;
