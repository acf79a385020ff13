/// Turns a plan into pipelines, on one node or several, and measures them. It knows neither Flight
/// nor Ratis.
@NullMarked
package dev.sheaf.server.query;

import org.jspecify.annotations.NullMarked;
