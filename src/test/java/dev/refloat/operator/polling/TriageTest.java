package dev.refloat.operator.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Reason;
import dev.refloat.operator.NextPass;
import dev.refloat.operator.WatchEntry;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TriageTest {
  private static final WatchEntry WHOLE =
      new WatchEntry(0, true, "", true, false, false, true, false);
  private static final WatchEntry ROLLING =
      new WatchEntry(0, true, "", false, false, true, true, false);
  private static final WatchEntry UNOBSERVED =
      new WatchEntry(0, false, "", true, false, false, true, false);

  private static WatchEntry resource(Reason reason, boolean shortOfPods) {
    return new WatchEntry(1, true, reason.name(), !shortOfPods, false, shortOfPods, true, false);
  }

  private static NextPass whenChildBecomes(WatchEntry child, WatchEntry resource) {
    return Triage.afterEvent(Optional.of(resource), resource, Optional.of(child));
  }

  @Test
  void theStepsOfARolloutWaitForTheirTurnButItsEndDoesNot() {
    WatchEntry started = resource(Reason.Applying, false);
    WatchEntry underWay = resource(Reason.RollingOut, true);

    assertThat(whenChildBecomes(UNOBSERVED, started))
        .isEqualTo(new NextPass(Lane.PROGRESS, Duration.ofSeconds(1)));
    assertThat(whenChildBecomes(ROLLING, started)).isEqualTo(NextPass.now(Lane.PROGRESS));
    assertThat(whenChildBecomes(ROLLING, underWay)).isEqualTo(NextPass.now(Lane.PROGRESS));
    assertThat(whenChildBecomes(WHOLE, underWay)).isEqualTo(NextPass.now(Lane.USUAL));
  }

  @Test
  void aClosedSetWhoseNewPodHasArrivedDoesNotWaitForItsTurn() {
    WatchEntry betweenPods = new WatchEntry(0, true, "", false, true, false, true, false);

    assertThat(whenChildBecomes(betweenPods, resource(Reason.RollingOut, true)))
        .isEqualTo(NextPass.now(Lane.USUAL));
  }

  @Test
  void troubleAndItsCureNeverWaitBehindOtherRollouts() {
    assertThat(whenChildBecomes(ROLLING, resource(Reason.RolledOut, false)))
        .isEqualTo(NextPass.now(Lane.USUAL));
    assertThat(whenChildBecomes(ROLLING, resource(Reason.PodNotReady, true)))
        .isEqualTo(NextPass.now(Lane.URGENT));
    assertThat(whenChildBecomes(ROLLING, resource(Reason.Applying, true)))
        .isEqualTo(NextPass.now(Lane.USUAL));
  }

  @Test
  void aWorkloadThatIsRetryingDoesNotCrowdOutARecovery() {
    assertThat(whenChildBecomes(ROLLING, resource(Reason.Retrying, true)))
        .isEqualTo(NextPass.now(Lane.PROGRESS));
  }

  @Test
  void anEditDoesNotWaitForTheRolloutsTurn() {
    WatchEntry edited =
        new WatchEntry(2, true, Reason.RollingOut.name(), false, false, true, true, false);

    assertThat(
            Triage.afterEvent(
                Optional.of(resource(Reason.RollingOut, true)), edited, Optional.of(ROLLING)))
        .isEqualTo(NextPass.now(Lane.USUAL));
  }

  @Test
  void afterAStartWhatNeedsWorkComesBeforeWhatIsReady() {
    WatchEntry ready = resource(Reason.RolledOut, false);

    assertThat(Triage.afterEvent(Optional.empty(), ready, Optional.of(WHOLE)).lane())
        .isEqualTo(Lane.BULK);
    assertThat(Triage.afterEvent(Optional.empty(), ready, Optional.of(ROLLING)).lane())
        .isEqualTo(Lane.USUAL);
    assertThat(Triage.afterEvent(Optional.empty(), ready, Optional.empty()).lane())
        .isEqualTo(Lane.USUAL);
  }
}
