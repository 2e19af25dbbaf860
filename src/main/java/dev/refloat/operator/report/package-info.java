/** Tells users. It is the only writer of status, Events and metrics. */
@NullMarked
package dev.refloat.operator.report;

import org.jspecify.annotations.NullMarked;
