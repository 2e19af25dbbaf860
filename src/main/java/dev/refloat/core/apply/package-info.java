/**
 * Brings an edit of the resource to its StatefulSet or Deployment: creates, adopts or updates it.
 *
 * <p>Refloat merges three ways: between the live object, what it last asked for, and what it wants
 * now. It sends the result as an update, which fails if the object changed meanwhile. Server-side
 * apply cannot do this job. It refuses a repeated env name, cannot leave a defaulted strategy, and
 * does not carry who wrote what across a recreate.
 *
 * <p>To tell a hand edit from defaulting and admission, status keeps digests of the server's answer
 * to the last write, at the fields that the resource sets. A later difference is an edit, unless it
 * is only a restart's mark. Each write sets new digests, so no admission policy can cause a loop.
 * If the digests are lost, as after a restore, the template is put back only if another manager has
 * written to it.
 *
 * <p>After an edit has been written, status waits up to a second for the native controller, so that
 * two status writes become one. The start of a healthy workload's rollout is reported at once
 * instead, since in a busy fleet its next pass may come only at its end.
 *
 * <h2>What is stored</h2>
 *
 * <p>The workload has the label {@code refloat.dev/managed}, and {@code refloat.dev/resource-uid}
 * says which resource it has. {@code refloat.dev/applied} is JSON with the labels, annotations and
 * spec that were last asked for, and {@code refloat.dev/adopted} says that it existed before its
 * resource. Under {@code Orphan}, {@code refloat.dev/helm-release} names the resource's Helm
 * release, for {@code release} after an uninstall. The resource's {@code status.tracking} has what
 * passes remember.
 */
@NullMarked
package dev.refloat.core.apply;

import org.jspecify.annotations.NullMarked;
