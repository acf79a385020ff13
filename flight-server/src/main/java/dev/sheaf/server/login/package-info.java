/// Logging in: the one place where a password becomes a session, for every port.
@NullMarked
package dev.sheaf.server.login;

import org.jspecify.annotations.NullMarked;
