package dev.sheaf.server.history;

import com.google.common.base.CharMatcher;
import dev.sheaf.server.query.QueryProfile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/// A statement, and what the operators of its plan did.
public record KeptProfile(QueryRecord query, QueryProfile profile) {
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add("query id: " + query.id());
    lines.add("user: " + query.user());
    lines.add("statement: " + CharMatcher.whitespace().trimAndCollapseFrom(query.text(), ' '));
    lines.add("start: " + Instant.ofEpochMilli(query.startMillis()));
    lines.add("state: " + query.state());
    lines.addAll(profile.lines(query.nanos()));
    return lines;
  }
}
