package dev.refloat.cli.adoption;

/** A workload cannot be moved as it is. Its pods run on. */
public final class Refusal extends RuntimeException {
  public Refusal(String cause) {
    super(cause);
  }
}
