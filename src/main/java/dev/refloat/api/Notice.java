package dev.refloat.api;

/**
 * The content of an Event.
 *
 * @param repeated whether its incident has had an Event already. It is then only logged and
 *     counted.
 */
public record Notice(String reason, String message, boolean warning, boolean repeated) {
  public Notice(String reason, String message, boolean warning) {
    this(reason, message, warning, false);
  }

  public Notice repeatedIf(boolean known) {
    return new Notice(reason, message, warning, known);
  }
}
