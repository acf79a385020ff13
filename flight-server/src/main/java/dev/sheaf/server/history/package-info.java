/// What a node remembers of past statements and loads. No guarantee rests on it.
@NullMarked
package dev.sheaf.server.history;

import org.jspecify.annotations.NullMarked;
