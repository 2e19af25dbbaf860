/**
 * The gate: takes candidates past the rules, and keeps the controller back meanwhile. Pure; the
 * only place that decides to end a pod.
 */
@NullMarked
package dev.refloat.plan.disruption;

import org.jspecify.annotations.NullMarked;
