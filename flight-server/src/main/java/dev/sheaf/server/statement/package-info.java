/// Sessions, and the life of a statement: its plan, its turn, its snapshot, its memory and its end.
@NullMarked
package dev.sheaf.server.statement;

import org.jspecify.annotations.NullMarked;
