package dev.sheaf.store.keys;

import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.rowset.Part;
import java.util.function.Function;
import java.util.function.IntToLongFunction;

/// A part that is about to be committed.
///
/// @param number as in [PartRange]
/// @param statement its place among the statements that are committed together
/// @param order makes a reader, for one thread, of each row's place within its statement. A
///   segment's rows are counted in the order of their keys
public record Arrival(
    Part part, int number, int statement, Function<Workspace, IntToLongFunction> order) {}
