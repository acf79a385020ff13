package dev.sheaf.server.login;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.access.Verifier;
import dev.sheaf.server.catalog.Account;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.catalog.Login;
import dev.sheaf.server.history.AuditLog;
import dev.sheaf.server.statement.Session;
import dev.sheaf.server.write.Committer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;

/// Checks passwords, and opens sessions.
public final class Gate {
  private static final int MOST_VERIFIERS = 10_000;
  private static final int MOST_WAITING = 256;

  private final RootPassword root;
  private final Committer committer;
  private final Runnable catchUp;
  private final BiFunction<Login, String, Session> sessions;
  private final AuditLog audit;
  private final Throttle throttle;
  private final Verifier nobody = Verifier.ofNobody();
  private final Cache<String, Verifier> byHash =
      CacheBuilder.newBuilder().maximumSize(MOST_VERIFIERS).build();

  /// One hash at a time, so that wrong passwords cannot take every core.
  private final ReentrantLock hashing = new ReentrantLock(true);

  /// A gate for all of a node's ports.
  ///
  /// @param catchUp returns once the node has every user that any node has acknowledged
  /// @param sessions opens one for a user at an address
  public Gate(
      RootPassword root,
      Committer committer,
      Runnable catchUp,
      BiFunction<Login, String, Session> sessions,
      AuditLog audit,
      Ticker clock) {
    this.root = root;
    this.committer = committer;
    this.catchUp = catchUp;
    this.sessions = sessions;
    this.audit = audit;
    this.throttle = new Throttle(clock);
  }

  /// Opens a session, or fails with `UNAUTHENTICATED`.
  ///
  /// @param basic `USER:PASSWORD` in Base64
  /// @param host the client's address
  public Session logIn(String basic, String host) {
    List<String> credentials = Splitter.on(':').limit(2).splitToList(decode(basic));
    return logIn(
        credentials.getFirst(), credentials.size() == 2 ? credentials.getLast() : "", host);
  }

  public Session logIn(String user, String password, String host) {
    boolean isKnown = committer.catalog().access().named(user).isPresent();
    // A name that is nobody's may be a password in the wrong field.
    return audit
        .begin(isKnown ? user : "", host, "", "LOGIN")
        .around(() -> sessions.apply(check(user, password, host), host));
  }

  /// Keeps the folder's copy of root's password the same as the cluster's.
  public void followRootPassword() {
    root.follow(() -> committer.catalog().access().root().passwordHash());
  }

  private Login check(String user, String password, String host) {
    if (Names.same(user, Rights.ROOT_NAME)) {
      root.takeReset(
          hash ->
              committer.commit(
                  new Entry.OfAccess(new AccessChange.SetPassword(Rights.ROOT_NAME, hash))));
    }
    Throttle.Guesser guesser =
        new Throttle.Guesser(host, Ascii.truncate(Names.key(user), Names.MAX_LENGTH, ""));
    Optional<Account> account = userNamed(user);
    Verifier seen = verifierOf(account);
    boolean isCounted = seen.knowsPassword();
    synchronized (throttle) {
      throttle.check(guesser);
      if (seen.recognises(password)) {
        return account.orElseThrow().login();
      } else if (isCounted) {
        // At once, or guesses that are sent together would all be tried before any is counted.
        throttle.fail(guesser);
      }
    }
    // Root must be able to log in to a node that is cut off.
    if (account.filter(each -> each.id() == Rights.ROOT_ID).isEmpty()) {
      catchUp.run();
    }
    return checkSlowly(userNamed(user), password, guesser, isCounted);
  }

  private Login checkSlowly(
      Optional<Account> account, String password, Throttle.Guesser guesser, boolean isCounted) {
    if (hashing.getQueueLength() >= MOST_WAITING) {
      throw new SheafException(ErrorCode.UNAVAILABLE, "Too many logins are waiting; try again");
    }
    hashing.lock();
    try {
      if (!isCounted) {
        throttle.check(guesser);
      }
      if (verifierOf(account).accepts(password)) {
        throttle.forgive(guesser);
        return account.orElseThrow().login();
      } else if (!isCounted) {
        throttle.fail(guesser);
      }
      throw new SheafException(ErrorCode.UNAUTHENTICATED, "The user name or password is wrong");
    } finally {
      hashing.unlock();
    }
  }

  private Optional<Account> userNamed(String name) {
    return committer.catalog().access().named(name).filter(account -> !account.isRole());
  }

  private Verifier verifierOf(Optional<Account> account) {
    return account
        .map(Account::passwordHash)
        .map(
            hash ->
                hash.isEmpty()
                    ? root.first()
                    : byHash
                        .asMap()
                        .computeIfAbsent(hash, _ -> Verifier.ofHash(hash).orElse(nobody)))
        .orElse(nobody);
  }

  private static String decode(String basic) {
    try {
      return new String(Base64.getDecoder().decode(basic), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      return "";
    }
  }
}
