/// The command line and its shell. Each command talks to a node over Flight, even to one in its own
/// process.
@NullMarked
package dev.sheaf.server.cli;

import org.jspecify.annotations.NullMarked;
