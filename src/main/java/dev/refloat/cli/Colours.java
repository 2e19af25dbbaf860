package dev.refloat.cli;

import dev.refloat.api.Text;
import picocli.CommandLine.Help.Ansi;

/**
 * Picocli's colours, around text that is made one clean line. Its markup is not used, since a
 * message from the cluster could end it ({@code LibraryFaultsTest.picocliReadsMarkupInAMessage}).
 */
record Colours(boolean on) {
  static Colours detect() {
    return new Colours(Ansi.AUTO.enabled());
  }

  String good(String text) {
    return paint(Ansi.Style.fg_green, text);
  }

  String pending(String text) {
    return paint(Ansi.Style.fg_yellow, text);
  }

  String bad(String text) {
    return paint(Ansi.Style.fg_red, text);
  }

  String bold(String text) {
    return paint(Ansi.Style.bold, text);
  }

  private String paint(Ansi.Style style, String text) {
    return on ? style.on() + Text.line(text) + Ansi.Style.reset.on() : Text.line(text);
  }
}
