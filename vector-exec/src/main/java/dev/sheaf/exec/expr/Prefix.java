package dev.sheaf.exec.expr;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.expr.Expression.Call;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.function.LikePattern;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.List;
import java.util.Optional;

/// The strings that a LIKE or `starts_with` may be true for, judging by how its pattern begins.
///
/// @param decides whether the call is true for all of them
public record Prefix(Expression subject, Domain domain, boolean decides) {
  public static Optional<Prefix> of(Call call) {
    List<Expression> arguments = call.arguments();
    if (arguments.size() != 2
        || !(arguments.getLast() instanceof Literal(Value.Bytes text, DataType _))) {
      return Optional.empty();
    }
    Expression subject = arguments.getFirst();
    return switch (call.function().name()) {
      case "starts_with" -> Optional.of(new Prefix(subject, startingWith(text.value()), true));
      case "like" -> {
        LikePattern pattern = LikePattern.compile(text.text());
        byte[] prefix = pattern.prefix();
        yield Optional.of(
            pattern.hasWildcards()
                ? new Prefix(subject, startingWith(prefix), pattern.isPrefixTest())
                : new Prefix(subject, Domain.of(Range.point(Value.of(prefix))), true));
      }
      default -> Optional.empty();
    };
  }

  private static Domain startingWith(byte[] prefix) {
    if (prefix.length == 0) {
      return Domain.NOT_NULL;
    }
    // UTF-8 has no byte 0xFF, so the last one can always be raised.
    byte[] next = prefix.clone();
    next[next.length - 1]++;
    return Domain.of(new Range(Value.of(prefix), true, Value.of(next), false));
  }
}
