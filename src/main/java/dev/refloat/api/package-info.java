/**
 * The contract: the two resources, their status, and the names that users see. May use the
 * Kubernetes model.
 *
 * <p>Each of Refloat's own fields is one record component, in {@link RefloatSpec} or in a record
 * below it. A feature's fields get a record of their own, such as {@link LeaderSpec}. The CRDs and
 * docs/fields.md are made from their annotations, by the tests' package {@code dev.refloat.crd}:
 *
 * <ul>
 *   <li>{@code JsonPropertyDescription} is the text that {@code kubectl explain} shows. Every field
 *       needs one, and it must name the default.
 *   <li>{@code Default} is the value of an unset field. The operator fills it in, and the CRD has
 *       no default. Without it, an unset field is false, zero or empty.
 *   <li>{@code Required}, {@code Min}, {@code Max}, {@code Size} and {@code Pattern} are limits. On
 *       a type argument, they hold for the items of a list or the values of a map.
 *   <li>{@code ValidationRule} is a CEL rule.
 *   <li>{@code SchemaFrom} takes the schema of another class, such as {@code IntOrString}.
 *   <li>{@code Alternative}, {@code StatefulSetOnly}, {@code Refused} and {@code Supplied} are
 *       described in {@link SpecField}.
 * </ul>
 *
 * <p>{@link SpecReader} checks types, unknown and required fields, alternatives, the bounds of
 * whole numbers and the largest size of a list. A wrong value holds that one workload, with a
 * message that names the field. Patterns, lengths of strings and CEL rules are checked only by the
 * API server.
 */
@NullMarked
package dev.refloat.api;

import org.jspecify.annotations.NullMarked;
