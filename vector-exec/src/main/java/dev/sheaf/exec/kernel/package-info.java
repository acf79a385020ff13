/// The inner loops, each as SIMD and as a plain twin. Those that vary by width come from templates.
@NullMarked
package dev.sheaf.exec.kernel;

import org.jspecify.annotations.NullMarked;
