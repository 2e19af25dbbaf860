package dev.refloat.core.status;

import static java.util.stream.Collectors.joining;

import dev.refloat.workload.Child;
import dev.refloat.workload.render.ChildEdit;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Says what became of an edit of the child, and what to do instead. */
public final class EditWords {
  private static final int MOST_FIELDS = 5;

  private EditWords() {}

  static String undone(Child child, ChildEdit edit, Instant now) {
    return "%s, and Refloat put that back at %s. Instead: %s"
        .formatted(what(child, edit), now.truncatedTo(ChronoUnit.SECONDS), command(child, edit));
  }

  public static String kept(Child child, ChildEdit edit) {
    return "%s. That is kept, since the resource does not set it, but is in no manifest. Take it back, or instead: %s"
        .formatted(what(child, edit), command(child, edit));
  }

  private static String what(Child child, ChildEdit edit) {
    int more = edit.fields().size() - MOST_FIELDS;
    return "%s changed %s%s of %s %s"
        .formatted(
            edit.managers().isEmpty() ? "Somebody" : String.join(" and ", edit.managers()),
            edit.fields().stream().limit(MOST_FIELDS).collect(joining(", ")),
            more > 0 ? " and " + more + " more" : "",
            child.kind().nativeKind(),
            child.meta().name());
  }

  private static String command(Child child, ChildEdit edit) {
    String target =
        "-n %s %s/%s"
            .formatted(child.meta().namespace(), child.kind().shortName(), child.meta().name());
    if (edit.fields().equals(List.of("spec.replicas"))) {
      return "kubectl scale " + target + " --replicas=" + child.replicas();
    }
    if (edit.fields().equals(List.of("spec.paused"))) {
      return "kubectl refloat pause " + target;
    }
    // Only rollout undo and scale write under the bare name.
    return (edit.managers().equals(List.of("kubectl")) ? "kubectl refloat undo " : "kubectl edit ")
        + target;
  }
}
