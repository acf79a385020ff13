/// The rows of `information_schema` and of the SHOW statements, as far as the user may see them.
@NullMarked
package dev.sheaf.server.information;

import org.jspecify.annotations.NullMarked;
