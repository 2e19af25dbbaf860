package dev.refloat.cli.adoption;

import java.util.List;

/** The way in or out. No stage is stored: what remains is read off the cluster each time. */
public interface Route {
  /**
   * Empty on arrival. Only the first move may be made, since it outdates the others. Throws {@link
   * Refusal} if there is no way.
   */
  List<AdoptionStep> remaining(AdoptionState state);

  /** What is left to the user afterwards, judged by the state at the start. */
  List<String> advice(AdoptionState start);
}
