/// The Flight SQL port: logins, tickets and handles, and the passage of batches to and from Arrow.
@NullMarked
package dev.sheaf.server.flight;

import org.jspecify.annotations.NullMarked;
