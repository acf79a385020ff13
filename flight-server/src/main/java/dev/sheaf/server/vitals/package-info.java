/// The numbers that a node tells of itself, now and over the last hour.
@NullMarked
package dev.sheaf.server.vitals;

import org.jspecify.annotations.NullMarked;
