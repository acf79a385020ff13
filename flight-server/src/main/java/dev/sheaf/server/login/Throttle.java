package dev.sheaf.server.login;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.time.Duration;

/// Makes a client that keeps giving wrong passwords for a user wait longer and longer. Others can
/// still log in as that user, so nobody can be locked out from elsewhere.
final class Throttle {
  private static final int FREE_FAILURES = 5;
  private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
  private static final Duration MEMORY = Duration.ofHours(1);
  private static final int MOST_REMEMBERED = 100_000;

  private final Ticker clock;
  private final Cache<Guesser, Failures> failures;

  record Guesser(String host, String user) {}

  private record Failures(int count, long lastNanos) {}

  Throttle(Ticker clock) {
    this.clock = clock;
    this.failures =
        CacheBuilder.newBuilder()
            .ticker(clock)
            .expireAfterWrite(MEMORY)
            .maximumSize(MOST_REMEMBERED)
            .build();
  }

  /// Fails while it has to wait.
  void check(Guesser guesser) {
    Failures known = failures.getIfPresent(guesser);
    if (known != null && known.count >= FREE_FAILURES) {
      Duration wait =
          Comparators.min(
              FIRST_WAIT.multipliedBy(1L << Math.min(known.count - FREE_FAILURES, 20)),
              LONGEST_WAIT);
      Duration left = wait.minusNanos(clock.read() - known.lastNanos);
      if (left.isPositive()) {
        throw new SheafException(
            ErrorCode.UNAUTHENTICATED,
            "Too many logins of this user from this address have failed; try again in %d s"
                .formatted(left.toSeconds() + 1));
      }
    }
  }

  void fail(Guesser guesser) {
    failures
        .asMap()
        .merge(
            guesser,
            new Failures(1, clock.read()),
            (old, now) -> new Failures(old.count + 1, now.lastNanos));
  }

  /// For a first login only. Those that follow prove nothing of a guesser who shares the address.
  void forgive(Guesser guesser) {
    failures.invalidate(guesser);
  }
}
