package dev.refloat.cli;

import dev.refloat.api.DrainStatus;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.State;
import dev.refloat.api.Text;
import dev.refloat.cli.inspect.Overview;
import dev.refloat.cli.inspect.SnapshotLine;
import dev.refloat.core.read.TransferProgress;
import dev.refloat.workload.render.ConfigReferences;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Draws an overview. */
record Tree(Overview workload, Colours colours) {
  private static final int BAR = 20;

  private record Node(String text, List<Node> children) {}

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    String state = workload.state() + " (" + workload.reason() + ")";
    lines.add(
        colours.bold(workload.kind() + " " + workload.namespace() + "/" + workload.name())
            + "  "
            + switch (workload.state()) {
              case Ready -> colours.good(state);
              case Reconciling -> colours.pending(state);
              case Stalled -> colours.bad(state);
            });
    lines.add(bar());
    if (workload.state() != State.Ready) {
      lines.add(Text.line(workload.message()));
    }
    Optional.ofNullable(workload.rollout()).map(Tree::gate).ifPresent(lines::add);
    Optional.ofNullable(workload.rollout())
        .ifPresent(rollout -> lines.addAll(new StageLines(rollout, colours).lines()));
    workload.moves().forEach(move -> lines.add(move(move)));
    workload.drains().forEach(drain -> lines.add(colours.pending(drain(drain))));
    workload.warnings().forEach(warning -> lines.add(colours.pending("Warning: " + warning)));
    draw(
        Stream.concat(
                workload.revisions().stream().map(this::node),
                workload.unusedClaims().stream().map(claim -> node(claim, "  no pod")))
            .toList(),
        "",
        lines);
    workload.snapshots().forEach(snapshot -> lines.add(snapshot(snapshot)));
    return lines;
  }

  private static String gate(RolloutStatus rollout) {
    RolloutStatus.Blocker blocker = rollout.blockedBy();
    return Text.line(
        "Gate: "
            + rollout.gate()
            + (rollout.frozen()
                ? ", paused by a freeze of the namespace"
                : rollout.paused() ? ", paused" : "")
            + (rollout.promoted() ? ", promoted" : "")
            + (blocker == null ? "" : ", blocked by " + blocker.rule()));
  }

  private static String snapshot(SnapshotLine snapshot) {
    return Text.line(
        "Snapshot %s of PVC %s, before revision %s: %s"
            .formatted(
                snapshot.name(), snapshot.claim(), snapshot.forRevision(), snapshot.state()));
  }

  private static String drain(DrainStatus drain) {
    return Text.line(
        "Drain of pod "
            + drain.pod()
            + ", since "
            + drain.since()
            + (drain.rule() == null ? "" : ", blocked by " + drain.rule())
            + ": "
            + drain.message());
  }

  private static String move(TransferProgress.Line move) {
    return Text.line("PVC " + move.claim() + ": " + move.phase())
        + (move.totalBytes() == 0
            ? ""
            : "  "
                + bar(move.copiedBytes(), move.totalBytes())
                + " "
                + size(move.copiedBytes())
                + " of "
                + size(move.totalBytes()));
  }

  private static String size(long bytes) {
    int unit = (63 - Long.numberOfLeadingZeros(bytes | 1024)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, unit), " KMGTPE".charAt(unit));
  }

  private String bar() {
    return "%s %d/%d updated and available"
        .formatted(
            bar(workload.updated(), workload.replicas()), workload.updated(), workload.replicas());
  }

  private static String bar(long part, long whole) {
    int filled = whole == 0 ? BAR : (int) Math.min(BAR, BAR * part / whole);
    return "[" + "█".repeat(filled) + "░".repeat(BAR - filled) + "]";
  }

  private Node node(Overview.RevisionLine revision) {
    return new Node(
        "revision %s  %s  %s%s"
            .formatted(
                revision.name(),
                revision.wanted() ? "wanted" : "old",
                Text.line(String.join(", ", revision.images())),
                revision.newConfig().isEmpty()
                    ? ""
                    : ", a release of "
                        + ConfigReferences.title("ConfigMap", revision.newConfig())),
        revision.pods().stream().map(this::node).toList());
  }

  private Node node(Overview.PodLine pod) {
    return new Node(
        "pod "
            + pod.name()
            + "  "
            + (pod.ready() ? colours.good(pod.state()) : colours.bad(pod.state())),
        pod.claims().stream().map(claim -> node(claim, "")).toList());
  }

  private Node node(Overview.ClaimLine claim, String note) {
    String size =
        claim.capacity().isEmpty() || claim.capacity().equals(claim.requested())
            ? claim.requested()
            : claim.capacity() + " of " + claim.requested();
    return new Node("PVC " + claim.name() + "  " + claim.phase() + "  " + size + note, List.of());
  }

  private static void draw(List<Node> nodes, String indent, List<String> lines) {
    for (int index = 0; index < nodes.size(); index++) {
      boolean last = index == nodes.size() - 1;
      lines.add(indent + (last ? "└─ " : "├─ ") + nodes.get(index).text());
      draw(nodes.get(index).children(), indent + (last ? "   " : "│  "), lines);
    }
  }
}
