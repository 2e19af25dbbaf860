package dev.refloat.operator.report;

import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** Log lines about one object. They name it in the text, and in fields for JSON. */
public record Log(String kind, String namespace, String name) {
  private static final Logger LOG = LoggerFactory.getLogger(Log.class);

  public static Log of(Kind kind, String namespace, String name) {
    return new Log(kind.managedKind(), namespace, name);
  }

  public void write(Level level, String text) {
    at(level).log(line(text));
  }

  public void debug(Supplier<String> text) {
    if (LOG.isDebugEnabled()) {
      write(Level.DEBUG, text.get());
    }
  }

  public void write(String text, Throwable bug) {
    at(Level.ERROR).setCause(bug).log(line(text));
  }

  private LoggingEventBuilder at(Level level) {
    return LOG.atLevel(level)
        .addKeyValue("kind", kind)
        .addKeyValue("namespace", namespace)
        .addKeyValue("name", name);
  }

  private String line(String text) {
    return kind + " " + namespace + "/" + name + ": " + Text.line(text);
  }
}
