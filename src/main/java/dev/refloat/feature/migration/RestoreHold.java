package dev.refloat.feature.migration;

import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.core.read.NamespaceEnds;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.Reads;
import dev.refloat.workload.Pod;
import java.util.List;

/**
 * The finalizer on each pod that awaits its restore. Once the set has the old template again, a pod
 * that is lost would else return with that, on data that the release has converted.
 */
public final class RestoreHold implements HoldsPods, Reads {
  private static final RestoreHold HOLD = new RestoreHold();

  static boolean isOn(Pod pod) {
    return HOLD.holds(pod);
  }

  static Action.Write set(Pod pod, boolean held) {
    return held ? HOLD.hold(List.of(pod)) : HOLD.lift(List.of(pod));
  }

  @Override
  public void read(Reading reading) {
    NamespaceEnds.readFor(this, reading);
  }

  @Override
  public String label() {
    return Keys.RESTORE;
  }

  @Override
  public String until() {
    return "its PVCs are restored. Without that it returns on the data as it is";
  }
}
