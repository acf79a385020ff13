package dev.sheaf.perf.weblog;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// Page views in order of site, day, user and time. It holds only the user ids of one site's day.
final class Traffic {
  static final int DAY_SECONDS = 86_400;

  // These two set the shares of distinct users and search phrases.
  private static final double USERS_PER_VIEW = 0.84;
  private static final double PHRASES_PER_VIEW = 0.175;

  private static final int SEARCH_ENGINES = 40;
  private static final int VISIT_GAP_SECONDS = 1_800;

  private final Weblog log;
  private final Iterator<Site> sitesById;
  private final long stream;
  private long draws;
  private long viewsMade;

  private Site site;
  private long siteViewsPlanned;
  private int day = -1;

  /// The user of each of the day's views, in order.
  private long[] users = {};

  private int position;

  /// Where the current user's views end in `users`.
  private int userEnd;

  private @Nullable PageView previous;

  Traffic(Weblog log) {
    this.log = log;
    this.sitesById = log.sites().stream().sorted(Comparator.comparingInt(Site::id)).iterator();
    this.site = sitesById.next();
    this.stream = Draws.derive(log.seed(), "traffic");
  }

  long remaining() {
    return log.rows() - viewsMade;
  }

  /// The id of a user who may be seen on any site, and is `rank`th most active of those.
  static long roamingUser(long seed, long rank) {
    return user(Draws.derive(seed, "roaming"), rank);
  }

  /// There must be a view [#remaining].
  PageView next() {
    while (position == users.length) {
      planNextDay();
    }
    PageView view;
    if (previous == null || position == userEnd) {
      while (userEnd < users.length && users[userEnd] == users[position]) {
        userEnd++;
      }
      view = startVisit(midnight() + arrival());
    } else if (Draws.chance(draw(), 0.07)) {
      view = startVisit(later(previous, VISIT_GAP_SECONDS + Draws.longTailed(draw(), 3_600)));
    } else {
      view = continueVisit(previous);
    }
    position++;
    viewsMade++;
    previous = view;
    return view;
  }

  /// A day takes whole visits until the site has had its due, so that small sites have them too.
  private void planNextDay() {
    if (++day == Weblog.DAYS) {
      site = sitesById.next();
      siteViewsPlanned = 0;
      day = 0;
    }
    // Rises from 0 to 1 over the month, with a weekly swell. The site's phase spreads small sites.
    double days = day + 1 + 0.25 * StrictMath.sin(2 * Math.PI * day / 7);
    double phase = 3 * Draws.uniform(site.key());
    long due =
        day == Weblog.DAYS - 1
            ? site.views()
            : (long) ((double) site.views() * days / Weblog.DAYS - phase);
    LongStream.Builder planned = LongStream.builder();
    while (siteViewsPlanned < due) {
      long user = pickUser();
      long length =
          Math.min(1 + Draws.longTailed(draw(), 100) / 140, site.views() - siteViewsPlanned);
      for (long i = 0; i < length; i++) {
        planned.add(user);
      }
      siteViewsPlanned += length;
    }
    users = planned.build().toArray();
    Arrays.sort(users);
    position = 0;
    userEnd = 0;
  }

  /// Most readers keep to one site.
  private long pickUser() {
    double roaming = 0.3;
    if (Draws.chance(draw(), roaming)) {
      return roamingUser(log.seed(), pickRank(log.rows(), roaming * USERS_PER_VIEW));
    }
    long audience = Draws.derive(site.key(), "audience");
    return user(audience, pickRank(site.views(), (1 - roaming) * USERS_PER_VIEW));
  }

  private static long user(long audience, long rank) {
    return Draws.derive(audience, rank) >>> 1;
  }

  private long pickRank(long views, double ranksPerView) {
    return Draws.rank(draw(), Math.round((double) views * ranksPerView), 4);
  }

  private PageView startVisit(long time) {
    return new PageView(
        viewId(), users[position], draw(), time, 0, site.pickPage(draw()), pickSource(), false);
  }

  private PageView continueVisit(PageView last) {
    boolean reload = Draws.chance(draw(), 0.09);
    return new PageView(
        viewId(),
        last.user(),
        last.visit(),
        later(last, 2 + Draws.longTailed(draw(), 25)),
        last.step() + 1,
        reload ? last.page() : site.pickPage(draw()),
        new Source.Link(last.page()),
        reload);
  }

  private Source pickSource() {
    double kind = Draws.uniform(draw());
    if (kind < 0.38) {
      long rank = pickRank(log.rows(), PHRASES_PER_VIEW);
      long key = Draws.derive(Draws.derive(log.seed(), "phrases"), rank);
      return new Source.Search(1 + (int) Draws.rank(draw(), SEARCH_ENGINES, 8), rank, key);
    }
    if (kind < 0.6) {
      List<Site> sites = log.sites();
      Site other = sites.get((int) Draws.rank(draw(), sites.size(), 6));
      return new Source.Link(other.pickPage(draw()));
    }
    return new Source.Direct();
  }

  /// Mostly in the afternoon, and earlier for a user who has much to read.
  private long arrival() {
    double clock = Math.sqrt(Draws.uniform(draw()) * (0.3 + 0.7 * Draws.uniform(draw())));
    return (long) (clock * DAY_SECONDS / (1 + (userEnd - position) / 50.0));
  }

  /// Shortens the pause if the user's other views would not fit before midnight.
  private long later(PageView last, long pause) {
    long secondsLeft = midnight() + DAY_SECONDS - 1 - last.time();
    return last.time() + Math.min(pause, 2 * secondsLeft / (userEnd - position + 2));
  }

  private long midnight() {
    return (Weblog.FIRST_DAY.toEpochDay() + day) * DAY_SECONDS;
  }

  /// No two are equal, since deriving is a bijection of the salt.
  private long viewId() {
    return Draws.derive(Draws.derive(log.seed(), "views"), viewsMade);
  }

  private long draw() {
    return Draws.derive(stream, draws++);
  }
}
