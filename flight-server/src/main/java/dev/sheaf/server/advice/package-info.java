/// ADVISE TABLE: a log of how each table is scanned, and the rules that turn it into findings.
@NullMarked
package dev.sheaf.server.advice;

import org.jspecify.annotations.NullMarked;
