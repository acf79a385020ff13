/// Tables of MySQL and MariaDB, and what may be pushed down to them without a change of meaning.
@NullMarked
package dev.sheaf.external.jdbc;

import org.jspecify.annotations.NullMarked;
