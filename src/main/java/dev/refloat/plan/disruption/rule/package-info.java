/** Whether a pod may go now. Pure; a rule is a file and a line in {@code Rules}. */
@NullMarked
package dev.refloat.plan.disruption.rule;

import org.jspecify.annotations.NullMarked;
