package dev.refloat.gate;

import dev.refloat.core.Action;
import dev.refloat.workload.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Whose turn it is: a pod that may go, or what keeps the next one. */
sealed interface NextPod {
  /** No rule objects. */
  record MayGo(Candidate candidate) implements NextPod {}

  /** No rule objects so far, but one has yet to ask the server. */
  record Unasked(Action.DryRun dryRun) implements NextPod {}

  /**
   * No pod may go.
   *
   * @param held false if every wait is routine
   * @param inquiry the action, such as a check or a handover, for a pod that waits only for
   *     Refloat's own work
   * @param toPrepare by the class of a preparation, the first pod that waits for nothing else
   */
  record None(
      Optional<Block> block, boolean held, Optional<Action> inquiry, Map<Class<?>, Pod> toPrepare)
      implements NextPod {}

  /**
   * Any unready pod may go ahead of another. Ready ones keep their order, so only the first is
   * tried.
   */
  static NextPod of(List<Candidate> candidates, SetRollout rollout) {
    List<Candidate> next =
        Stream.concat(
                candidates.stream().filter(candidate -> !candidate.ready()),
                candidates.stream().filter(Candidate::ready).limit(1))
            .toList();
    List<Block> firstBlocks = new ArrayList<>();
    boolean held = false;
    Optional<Action> inquiry = Optional.empty();
    Map<Class<?>, Pod> toPrepare = new HashMap<>();
    for (Candidate candidate : next) {
      List<Block> blocks = Rules.objections(candidate, rollout);
      if (blocks.isEmpty()) {
        return Rules.question(candidate, rollout)
            .<NextPod>map(Unasked::new)
            .orElseGet(() -> new MayGo(candidate));
      }
      Block first = blocks.get(0);
      if (first.objection().sameForAllPods()) {
        return new None(Optional.of(first), true, Optional.empty(), Map.of());
      }
      if (first.objection().action().isPresent()) {
        inquiry = first.objection().action();
        // No handover or backup is started for a pod that the server would then not let go.
        Optional<Action.DryRun> question = Rules.question(candidate, rollout);
        if (question.isPresent() && inquiry.get() instanceof Action.Write) {
          return new Unasked(question.get());
        }
      }
      if (first.rule() instanceof Preparation preparation) {
        toPrepare.putIfAbsent(preparation.getClass(), candidate.pod());
      }
      firstBlocks.add(first);
      held |= blocks.stream().anyMatch(block -> block.objection().lasting());
    }
    // Status names a pod that has a cause of its own. Else it names the lowest, since the others
    // may be waiting for that.
    return new None(
        firstBlocks.stream()
            .min(
                Comparator.comparing((Block block) -> block.objection().reason().isEmpty())
                    .thenComparing(block -> block.candidate().ready())
                    .thenComparingLong(block -> block.candidate().index())),
        held,
        inquiry,
        toPrepare);
  }
}
