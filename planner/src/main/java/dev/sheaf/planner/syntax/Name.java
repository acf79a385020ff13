package dev.sheaf.planner.syntax;

import dev.sheaf.planner.catalog.Names;
import org.jspecify.annotations.Nullable;

/// An identifier, without its quotes.
///
/// @param asString for one in double quotes, what it says where those make a string
public record Name(String text, @Nullable String asString, Location location) {
  public boolean is(String other) {
    return Names.same(text, other);
  }
}
