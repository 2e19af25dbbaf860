package dev.refloat.cli;

import dev.refloat.api.Text;
import picocli.CommandLine;

/** Colour for a terminal, and none for a pipe or under NO_COLOR. Text is made one clean line. */
record Colours(boolean on) {
  static Colours detect() {
    return new Colours(CommandLine.Help.Ansi.AUTO.enabled());
  }

  String good(String text) {
    return paint(32, text);
  }

  String pending(String text) {
    return paint(33, text);
  }

  String bad(String text) {
    return paint(31, text);
  }

  String bold(String text) {
    return paint(1, text);
  }

  private String paint(int code, String text) {
    return on ? "\033[" + code + "m" + Text.line(text) + "\033[0m" : Text.line(text);
  }
}
