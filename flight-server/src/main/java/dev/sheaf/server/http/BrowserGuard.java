package dev.sheaf.server.http;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;

/// Keeps other sites from using a browser that can reach the node, and keeps the console from
/// running or fetching anything but its own files.
final class BrowserGuard {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

  private BrowserGuard() {}

  static void check(Context call) {
    call.header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        .header("Cache-Control", "no-store");
    // Any page may link to the console, which has nothing to show before a login.
    boolean opensConsole = call.method().equals(HandlerType.GET) && call.path().equals("/");
    if (!opensConsole && isFromElsewhere(call)) {
      throw new SheafException(
          ErrorCode.PERMISSION_DENIED, "Requests from another origin are refused");
    }
  }

  /// The browser's own verdict also holds behind a proxy. Programs send neither header.
  private static boolean isFromElsewhere(Context call) {
    String site = call.header("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin") && !site.equals("none");
    }
    String origin = call.header("Origin");
    return origin != null && !origin.equalsIgnoreCase(call.scheme() + "://" + call.host());
  }
}
