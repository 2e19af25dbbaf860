/** The rules that belong to no feature. docs/gate.md lists all rules. */
@NullMarked
package dev.refloat.gate.rule;

import org.jspecify.annotations.NullMarked;
