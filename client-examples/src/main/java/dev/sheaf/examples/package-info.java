/// Programs that use Sheaf through the stock Java clients, as the manual shows them.
@NullMarked
package dev.sheaf.examples;

import org.jspecify.annotations.NullMarked;
