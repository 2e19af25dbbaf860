package dev.refloat.core.read;

/** An object that the server stores, and that is too deep or too large to be read whole. */
public final class BeyondLimitsException extends RuntimeException {
  BeyondLimitsException(String object, String how) {
    super(object + " " + how + ", which is beyond Refloat's limits");
  }
}
