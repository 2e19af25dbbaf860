/**
 * Asks by dry run before acting, judges quotas and sizes, and holds what would be refused. Pure; of
 * plan it may use step and input.
 */
@NullMarked
package dev.refloat.plan.admission;

import org.jspecify.annotations.NullMarked;
