/// What text formats share: cutting a file into blocks for threads, and surveying its values.
@NullMarked
package dev.sheaf.external.text;

import org.jspecify.annotations.NullMarked;
