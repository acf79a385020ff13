/// Push pipelines over morsels, and the pool of workers that runs them fairly.
@NullMarked
package dev.sheaf.exec.pipeline;

import org.jspecify.annotations.NullMarked;
