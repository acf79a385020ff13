/// What a session brings to a statement: settings, parameters and the current database.
@NullMarked
package dev.sheaf.planner.session;

import org.jspecify.annotations.NullMarked;
