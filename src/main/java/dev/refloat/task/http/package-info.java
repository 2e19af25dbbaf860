/** Asks pods and Prometheus over HTTP, with bounds on time and size. */
@NullMarked
package dev.refloat.task.http;

import org.jspecify.annotations.NullMarked;
