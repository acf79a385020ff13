/// A node inside another Java program.
@NullMarked
package dev.sheaf.server.embedded;

import org.jspecify.annotations.NullMarked;
