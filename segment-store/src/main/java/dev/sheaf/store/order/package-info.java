/// Comparing and cutting rows by their keys, for loads and merges alike.
@NullMarked
package dev.sheaf.store.order;

import org.jspecify.annotations.NullMarked;
