/// The Ratis log, alone or shared, and the care of its files that Ratis leaves to its user.
@NullMarked
package dev.sheaf.server.log;

import org.jspecify.annotations.NullMarked;
