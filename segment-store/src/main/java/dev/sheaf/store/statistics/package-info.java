/// The summary that each write gives of its rows, from which the optimizer's statistics come.
@NullMarked
package dev.sheaf.store.statistics;

import org.jspecify.annotations.NullMarked;
